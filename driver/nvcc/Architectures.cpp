#include "driver/nvcc/Architectures.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy::nvcc {

static unsigned numberOf(StringRef Architecture) {
  unsigned Number = 0;
  Architecture.consume_front("sm_");
  return Architecture.consumeInteger(10, Number) ? 0 : Number;
}

unsigned versionOf(StringRef Architecture) {
  return numberOf(Architecture) * 10;
}

StringRef clangNameOf(StringRef Architecture) {
  return Architecture.rtrim('f');
}

/// The nearest architecture that both Clang and the toolkit's headers take.
static std::string supportedArchitecture(StringRef Name) {
  constexpr unsigned Oldest = 50, Limit = 1000;
  auto IsKnown = [](StringRef Candidate) {
    return clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(Candidate));
  };
  if (numberOf(Name) >= Oldest && IsKnown(clangNameOf(Name)))
    return Name.str();
  for (unsigned Number = std::min(numberOf(Name), Limit); Number > Oldest;
       --Number)
    if (IsKnown("sm_" + utostr(Number)))
      return "sm_" + utostr(Number);
  return "sm_" + utostr(Oldest);
}

Arguments architecturesFor(ArrayRef<std::string> Named) {
  Arguments Names;
  for (const std::string &Name : Named)
    if (numberOf(Name))
      Names.push_back(supportedArchitecture(Name));
  if (Names.empty())
    Names.emplace_back(DefaultArchitecture);
  // One chip has all the features of its family, and more.
  auto Rank = [](StringRef Name) {
    return std::tuple(numberOf(Name), Name.ends_with("a"), Name);
  };
  sort(Names, [&](StringRef Left, StringRef Right) {
    return Rank(Left) > Rank(Right);
  });
  Names.erase(unique(Names), Names.end());
  return Names;
}

Arguments specificMacrosOf(StringRef Architecture) {
  const std::string Version = utostr(versionOf(Architecture));
  Arguments Macros;
  if (Architecture.ends_with("a"))
    Macros.push_back("__CUDA_ARCH_SPECIFIC__=" + Version);
  if (Architecture.ends_with("a") || Architecture.ends_with("f"))
    Macros.push_back("__CUDA_ARCH_FAMILY_SPECIFIC__=" + Version);
  return Macros;
}

} // namespace cudatidy::nvcc
