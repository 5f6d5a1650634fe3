// Reads nvcc's arguments: their forms, comma lists and options files.

#include "driver/nvcc/NvccArguments.h"
#include "driver/nvcc/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace cudatidy::nvcc {
namespace {

/// One option with its value. Row is null for anything else.
struct Argument {
  const Option *Row = nullptr;
  StringRef Value;
  size_t Words = 1;
};

} // namespace

/// Reads the argument that starts with \p Word, which \p Next follows.
static Argument readArgument(StringRef Word, StringRef Next) {
  const auto [Name, Value] = Word.split('=');
  if (const Option *Row = findOption(Name)) {
    if (Row->TakesValue && Name.size() == Word.size())
      return {Row, Next, 2};
    return {Row, Value};
  }
  // Only options of one letter may touch their value.
  const Option *Row = findOption(Word.take_front(2));
  if (Row && Row->TakesValue && Row->Does != Effect::Ignore)
    return {Row, Word.drop_front(2)};
  return {};
}

template <typename Words>
static Argument readArgumentAt(const Words &Args, size_t I) {
  return readArgument(Args[I], I + 1 < Args.size() ? StringRef(Args[I + 1])
                                                   : StringRef());
}

Arguments splitList(StringRef List, char Separator) {
  Arguments Items(1);
  bool Quoted = false;
  for (size_t I = 0; I < List.size(); ++I) {
    if (List[I] == '\\' && List.substr(I + 1).starts_with(Separator)) {
      Items.back() += List[++I];
    } else if (List[I] == Separator && !Quoted) {
      Items.emplace_back();
    } else {
      Quoted ^= List[I] == '"';
      Items.back() += List[I];
    }
  }
  llvm::erase(Items, "");
  return Items;
}

/// Appends \p Words, with each options file spelled as `@file`.
static void appendWithAtSigns(ArrayRef<const char *> Words, StringSaver &Saver,
                              SmallVectorImpl<const char *> &Out) {
  for (size_t I = 0; I < Words.size();) {
    const Argument Arg = readArgumentAt(Words, I);
    if (Arg.Row && Arg.Row->Does == Effect::OptionsFile)
      for (const std::string &File : splitList(Arg.Value))
        Out.push_back(Saver.save("@" + File).begin());
    else
      append_range(Out, Words.drop_front(I).take_front(Arg.Words));
    I += Arg.Words;
  }
}

static void tokenizeOptionsFile(StringRef Text, StringSaver &Saver,
                                SmallVectorImpl<const char *> &Out, bool) {
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  appendWithAtSigns(Words, Saver, Out);
}

Expected<Arguments> expandOptionsFiles(ArrayRef<std::string> Args,
                                       StringRef Directory) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Given, Words;
  for (const std::string &Word : Args)
    Given.push_back(Word.c_str());
  appendWithAtSigns(Given, Saver, Words);
  if (Error Failed = cl::ExpansionContext(Memory, tokenizeOptionsFile)
                         .setCurrentDir(Directory)
                         .expandResponseFiles(Words))
    return Failed;
  for (StringRef Word : Words)
    if (Word.consume_front("@"))
      return createStringError("the options file '" + Word +
                               "' is missing; configure the build again");
  return Arguments(Words.begin(), Words.end());
}

/// nvcc hands these to a shell, so blanks separate them as commas do.
static void addHostOptions(StringRef List, Arguments &Out) {
  if (List.starts_with("\"") && List.ends_with("\"") && List.count('"') == 2)
    List = List.trim('"');
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  for (const std::string &Item : splitList(List))
    cl::TokenizeGNUCommandLine(Item, Saver, Words);
  Out.insert(Out.end(), Words.begin(), Words.end());
}

/// Takes the architectures that the source is compiled for. Those after `code=`
/// only say what is made of the result, and set no macro.
static void addArchitectures(StringRef Value, Arguments &Out) {
  SmallVector<StringRef> Names;
  SplitString(Value, Names, "=,[]\"\\' ");
  bool IsCode = false;
  for (StringRef Name : Names) {
    IsCode = Name == "code" || (IsCode && Name != "arch");
    const bool IsReal = Name.consume_front("sm_");
    if (IsCode || !(IsReal || Name.consume_front("compute_") ||
                    Name.consume_front("lto_")))
      continue;
    Out.push_back(("--offload-arch=sm_" + Name).str());
    // `-arch=sm_90a` compiles for plain `compute_90` too.
    if (IsReal && Name != Name.rtrim("af"))
      Out.push_back(("--offload-arch=sm_" + Name.rtrim("af")).str());
  }
}

static void respellOne(const Option &Row, StringRef Value, Arguments &Out) {
  switch (Row.Does) {
  case Effect::Ignore:
  case Effect::OptionsFile:
    break;
  case Effect::Flag:
  case Effect::Joined:
    Out.push_back((Row.Clang + Value).str());
    break;
  case Effect::HostList:
    for (const std::string &Item : splitList(Value))
      append_values(Out, Row.Clang.str(), Item);
    break;
  case Effect::HostOptions:
    addHostOptions(Value, Out);
    break;
  case Effect::Language:
    append_values(Out, "-x", Value == "cu" ? "cuda" : Value.str());
    break;
  case Effect::Architecture:
    addArchitectures(Value, Out);
    break;
  case Effect::Relocatable:
    Out.emplace_back(Value == "false" ? "-fno-gpu-rdc" : "-fgpu-rdc");
    break;
  case Effect::DefaultStream:
    if (Value == "per-thread")
      Out.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    break;
  }
}

Arguments respell(ArrayRef<std::string> NvccArgs) {
  Arguments Out;
  for (size_t I = 0; I < NvccArgs.size();) {
    const Argument Arg = readArgumentAt(NvccArgs, I);
    if (Arg.Row)
      respellOne(*Arg.Row, Arg.Value, Out);
    else
      Out.push_back(NvccArgs[I]);
    I += Arg.Words;
  }
  return Out;
}

} // namespace cudatidy::nvcc
