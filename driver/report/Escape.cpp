// The ways of escaping text.

#include "driver/report/Escape.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace cudatidy::report {

/// The bytes of the character that starts \p Text, or 0 if it cannot be shown.
static size_t printableSize(StringRef Text) {
  const UTF8 *Next = Text.bytes_begin();
  UTF32 Character = 0;
  if (convertUTF8Sequence(&Next, Text.bytes_end(), &Character,
                          strictConversion) != conversionOK ||
      !sys::unicode::isPrintable(Character))
    return 0;
  return Next - Text.bytes_begin();
}

std::string printable(StringRef Text, StringRef Also) {
  std::string Out;
  while (!Text.empty()) {
    const size_t Size = Also.contains(Text.front()) ? 0 : printableSize(Text);
    Out +=
        Size ? Text.take_front(Size).str() : "\\x" + toHex(Text.substr(0, 1));
    Text = Text.drop_front(std::max<size_t>(Size, 1));
  }
  return Out;
}

std::string unescaped(StringRef Text) {
  std::string Out;
  while (!Text.empty()) {
    uint8_t Byte = 0;
    const bool IsEscape = Text.size() >= 4 && Text.starts_with("\\x") &&
                          tryGetHexFromNibbles(Text[2], Text[3], Byte);
    Out += IsEscape ? static_cast<char>(Byte) : Text.front();
    Text = Text.drop_front(IsEscape ? 4 : 1);
  }
  return Out;
}

std::string percentEncoded(StringRef Text, function_ref<bool(char)> Encode) {
  std::string Out;
  for (const char &Byte : Text)
    Out += Encode(Byte) ? "%" + toHex(StringRef(&Byte, 1)) : std::string{Byte};
  return Out;
}

std::string asUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

void tell(StringRef Kind, const Twine &Text) {
  errs() << "cuda-tidy: " << Kind << ": " << printable(Text.str()) << '\n';
}

} // namespace cudatidy::report
