#include "analysis/models/Table.h"
#include "analysis/models/Classes.h"
#include "analysis/models/Rows.h"
#include "analysis/models/Rules.h"
#include "analysis/models/Toolkit.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudatidy::models {

StringRef plainName(const FunctionDecl *Declaration) {
  return plainName(Declaration->getIdentifier() ? Declaration->getName() : "");
}

StringRef plainName(StringRef Name) {
  for (const char *Suffix : {"_ptsz", "_ptds", "_64", "_v2", "_v3", "_v4"})
    Name.consume_back(Suffix);
  return Name;
}

bool undoesSomething(const FunctionDecl *Declaration,
                     const Function &Described) {
  static constexpr llvm::StringLiteral Verbs[] = {
      "Unregister", "Unload", "Unmap",   "Unbind", "Close",
      "Destroy",    "Free",   "Release", "Disable"};
  return Described.Does == Effect::Release || Described.Does == Effect::Reset ||
         llvm::any_of(Verbs, [&](StringRef Verb) {
           return plainName(Declaration).contains(Verb);
         });
}

static const Row *rowFor(StringRef Name) {
  static const llvm::StringMap<const Row *> ByName = [] {
    static constexpr Row Plain{"", Effect::None};
    llvm::StringMap<const Row *> Result;
    for (const Row &Each : rows())
      for (const StringRef Word : llvm::split(Each.Names, ' '))
        Result[Word] = &Each;
    for (const Exclusion &Each : exclusions())
      for (const StringRef Word : llvm::split(Each.Names, ' '))
        Result.try_emplace(Word, &Plain);
    return Result;
  }();
  return ByName.lookup(Name);
}

static std::optional<Role> roleFor(StringRef Word) {
  return llvm::StringSwitch<std::optional<Role>>(Word)
      .Case("new", Role::New)
      .Case("old", Role::Old)
      .Case("old-place", Role::OldPlace)
      .Case("bytes", Role::Bytes)
      .Case("count", Role::Count)
      .Case("offset", Role::Offset)
      .Case("kind", Role::Kind)
      .Case("value", Role::Value)
      .Case("event", Role::Event)
      .Case("later-event", Role::LaterEvent)
      .Case("flags", Role::Flags)
      .Case("handle", Role::Handle)
      .Case("kernel", Role::Kernel)
      .Case("grid", Role::Grid)
      .Case("block", Role::Block)
      .Case("config", Role::Config)
      .Case("arguments", Role::Arguments)
      .Case("first-argument", Role::FirstArgument)
      .Case("device", Role::Device)
      .Case("location", Role::Location)
      .Case("attributes", Role::Attributes)
      .Case("callback", Role::Callback)
      .Case("kept", Role::Kept)
      .Case("data", Role::Data)
      .Default(std::nullopt);
}

static bool Function::*flagFor(StringRef Word) {
  return llvm::StringSwitch<bool Function::*>(Word)
      .Case("blocks", &Function::Blocks)
      .Case("blocks-if-pinned", &Function::BlocksIfPinned)
      .Case("serializes", &Function::Serializes)
      .Case("works-on-host", &Function::WorksOnHost)
      .Case("zeroes", &Function::Zeroes)
      .Case("breaks-capture", &Function::BreaksCapture)
      .Default(nullptr);
}

/// Reads a word such as `host-in`, a pointer through which the function reads.
static Access accessFor(StringRef Word, unsigned Index) {
  const Space In = llvm::StringSwitch<Space>(Word)
                       .StartsWith("any-", Space::Any)
                       .StartsWith("host-", Space::Host)
                       .StartsWith("device-", Space::Device)
                       .StartsWith("symbol-", Space::Symbol)
                       .Cases({"in", "out"}, Space::ByKind);
  return {Index, In, Word.ends_with("out")};
}

static void applyRow(const Row &Written, Function &Result) {
  Result.Does = Written.Does;
  Result.Resource = Written.Resource;
  unsigned Index = 0;
  for (const StringRef Word : llvm::split(Written.Arguments, ' ')) {
    if (bool Function::*Flag = flagFor(Word))
      Result.*Flag = true;
    else if (const std::optional<Role> Which = roleFor(Word))
      Result.assign(*Which, Index);
    else if (!Word.empty() && Word != "_")
      Result.Accesses.push_back(accessFor(Word, Index));
    ++Index;
  }
}

static bool isListed(StringRef List, const FunctionDecl *Declaration) {
  if (List.empty())
    return false;
  const std::string Name = Declaration->getQualifiedNameAsString();
  return llvm::any_of(llvm::split(List, ';'), [&](StringRef Listed) {
    return Listed.trim().ltrim(':') == Name;
  });
}

/// A user's allocator returns the memory, or else gives it through its first
/// pointer to a pointer, or else puts it into the first struct that it may
/// change. A releaser takes it, or that struct, as its first pointer.
static bool applyUserNames(const UserFunctions &Named,
                           const FunctionDecl *Declaration, Function &Result) {
  auto AssignFirst = [&](Role Which, auto Fits) {
    for (auto [Index, Parameter] : llvm::enumerate(Declaration->parameters()))
      if (const QualType Type = Parameter->getType();
          !Result.argument(Which) && Fits(Type))
        Result.assign(Which, Index);
  };
  if (isListed(Named.Checkers, Declaration)) {
    Result.Does = Effect::Check;
  } else if (isListed(Named.Allocators, Declaration)) {
    Result.Does = Effect::Acquire;
    Result.Resource = Family::Custom;
    if (!Declaration->getReturnType()->isPointerType())
      AssignFirst(Role::New, [](QualType Type) {
        const QualType Pointee = Type->getPointeeType();
        return !Pointee.isNull() && Pointee->isPointerType();
      });
    if (!Declaration->getReturnType()->isPointerType() &&
        !Result.argument(Role::New)) {
      AssignFirst(Role::New, [](QualType Type) {
        const QualType Pointee = Type->getPointeeType();
        return !Pointee.isNull() && Pointee->isRecordType() &&
               !Pointee.isConstQualified();
      });
      Result.FillsStruct = Result.argument(Role::New).has_value();
      // A status is no resource, and nothing else says where that goes.
      if (!Result.FillsStruct && Result.Status != Library::None)
        Result = {Effect::None, Family::None, Result.Status};
    }
  } else if (isListed(Named.Releasers, Declaration)) {
    Result.Does = Effect::Release;
    Result.Resource = Family::Custom;
    AssignFirst(Role::Old, [](QualType Type) {
      return Type->isPointerType() || (Type->isReferenceType() &&
                                       Type->getPointeeType()->isRecordType());
    });
  }
  return Result.Does != Effect::None;
}

/// Whether the name has the prefix of the library whose status it returns. A
/// user's function may return a status too.
static bool isNamedLike(Library Which, StringRef Name) {
  static constexpr llvm::StringLiteral Prefixes[] = {
      "",       "cuda",     "cu",       "cublas", "cudnn", "cufft",
      "curand", "cusolver", "cusparse", "nccl",   "nvrtc"};
  return Which != Library::None &&
         Name.consume_front(Prefixes[static_cast<int>(Which)]) &&
         !Name.empty() && llvm::isUpper(Name.front());
}

// The checks report models that do not parse.
Table::Table(UserFunctions Given)
    : Named(std::make_unique<UserFunctions>(std::move(Given))),
      UsersRows(llvm::expectedToOptional(parseClassRows(Named->Models))
                    .value_or(std::vector<ClassRow>())) {}

std::optional<Function> Table::describe(const FunctionDecl *Declaration) const {
  Function Result;
  Result.Status = statusLibrary(Declaration->getReturnType());
  if (applyUserNames(*Named, Declaration, Result))
    return Result;
  if (applyClassRows(UsersRows, Declaration, Result)) {
    Result.IsUsersModel = true;
    return Result;
  }
  if (!Declaration->isExternC() && applyBuiltInClassRows(Declaration, Result))
    return Result;
  for (auto [Index, Parameter] : llvm::enumerate(Declaration->parameters()))
    if (isStream(Parameter->getType()))
      Result.assign(Role::Stream, Index);

  const StringRef Name = plainName(Declaration);
  const bool IsGlobal =
      Declaration->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      Declaration->isInStdNamespace() || Declaration->isExternC();
  if (const Row *Written = IsGlobal ? rowFor(Name) : nullptr) {
    applyRow(*Written, Result);
    return Result;
  }
  const bool IsLibrary =
      (Declaration->isExternC() && isNamedLike(Result.Status, Name) &&
       isToolkitHeader(Declaration)) ||
      (Result.Status != Library::None && isTemplateLibrary(Declaration));
  if (IsLibrary) {
    applyRules(Declaration, Name, Result);
    return Result;
  }
  // The runtime's C++ overloads.
  if (IsGlobal && isNamedLike(Result.Status, Name) &&
      isToolkitHeader(Declaration))
    return Result;
  return std::nullopt;
}

static void describeResource(const FunctionDecl *Declaration,
                             Function &Result) {
  Result.Noun = nounFor(Result.Resource);
  const std::optional<unsigned> Into = Result.argument(Role::New);
  const QualType Given =
      Into && *Into < Declaration->getNumParams()
          ? Declaration->getParamDecl(*Into)->getType()->getPointeeType()
          : QualType();
  if (Given.isNull())
    return;
  if (Result.Resource == Family::Handle)
    Result.Noun = nounFor(Given);
  Result.NewField = addressFieldOf(Given);
  Result.FillsStruct |= !Result.NewField.empty();
}

const Function *Table::find(const FunctionDecl *Declaration) const {
  if (!Declaration)
    return nullptr;
  auto [Entry, IsNew] = Found.try_emplace(Declaration->getCanonicalDecl());
  if (IsNew)
    if (std::optional<Function> Result = describe(Entry->first)) {
      describeResource(Entry->first, *Result);
      Entry->second = std::make_unique<Function>(std::move(*Result));
    }
  return Entry->second.get();
}

} // namespace cudatidy::models
