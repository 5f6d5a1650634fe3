#include "analysis/models/Bundles.h"
#include "analysis/models/Toolkit.h"

using namespace clang;

namespace cudatidy::models {

static bool isOfLibrary(const Decl *Declaration) {
  return outermostNamespace(Declaration) == "std" ||
         isTemplateLibrary(Declaration);
}

static const ClassTemplateSpecializationDecl *libraryInstance(QualType Type) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type.isNull() || Type->isDependentType() ? nullptr
                                               : Type->getAsCXXRecordDecl());
  return Instance && Instance->hasDefinition() && !Instance->isInvalidDecl() &&
                 isOfLibrary(Instance)
             ? Instance
             : nullptr;
}

static std::optional<int64_t> numberAt(const TemplateArgumentList *Arguments,
                                       unsigned Index) {
  return Arguments && Index < Arguments->size() &&
                 (*Arguments)[Index].getKind() == TemplateArgument::Integral
             ? (*Arguments)[Index].getAsIntegral().tryExtValue()
             : std::nullopt;
}

/// The first member for which \p Wanted holds, also among the bases and within
/// the members that are the library's own helpers, whose names are reserved.
static PartPath findMember(const CXXRecordDecl *Class,
                           llvm::function_ref<bool(const FieldDecl *)> Wanted) {
  if (!Class || !(Class = Class->getDefinition()))
    return {};
  auto Within = [&](QualType Inner, PartStep Step) {
    const CXXRecordDecl *Helper = Inner->getAsCXXRecordDecl();
    PartPath Path = Helper && Helper->getName().starts_with("_")
                        ? findMember(Helper, Wanted)
                        : PartPath();
    if (!Path.empty())
      Path.insert(Path.begin(), Step);
    return Path;
  };
  for (const CXXBaseSpecifier &Base : Class->bases())
    if (PartPath Path =
            Within(Base.getType(), {nullptr, Class, Base.getType()});
        !Path.empty())
      return Path;
  for (const FieldDecl *Member : Class->fields()) {
    if (Wanted(Member))
      return {{Member}};
    if (PartPath Path = Within(Member->getType(), {Member}); !Path.empty())
      return Path;
  }
  return {};
}

// libstdc++, libc++ and libcu++ all keep each element of a tuple in a class of
// its own, whose first two template arguments are the index and the type.
static bool holdsElement(const FieldDecl *Member, int64_t Index,
                         QualType Element) {
  const auto *Leaf =
      dyn_cast<ClassTemplateSpecializationDecl>(Member->getParent());
  return Leaf && numberAt(&Leaf->getTemplateArgs(), 0) == Index &&
         ASTContext::hasSameType(Member->getType(), Element);
}

SmallVector<PartPath, 2> elementsOfTuple(QualType Type) {
  const ClassTemplateSpecializationDecl *Class = libraryInstance(Type);
  if (!Class)
    return {};
  const ArrayRef<TemplateArgument> Arguments =
      Class->getTemplateArgs().asArray();
  SmallVector<PartPath, 2> All;
  if (Class->getName() == "pair")
    for (const StringRef Name : {"first", "second"})
      All.push_back(findMember(Class, [&](const FieldDecl *Member) {
        return Member->getName() == Name;
      }));
  if (Class->getName() == "tuple" && Arguments.size() == 1 &&
      Arguments[0].getKind() == TemplateArgument::Pack)
    for (const TemplateArgument &Element : Arguments[0].pack_elements())
      All.push_back(findMember(Class, [&](const FieldDecl *Member) {
        return holdsElement(Member, All.size(), Element.getAsType());
      }));
  if (llvm::any_of(All, [](const PartPath &Path) {
        return Path.empty() || Path.back().Member->getType()->isReferenceType();
      }))
    return {};
  return All;
}

static bool isNamed(const FunctionDecl *Function, StringRef Name) {
  return Function->getIdentifier() && Function->getName() == Name &&
         isOfLibrary(Function);
}

bool makesTuple(const FunctionDecl *Function) {
  return isNamed(Function, "make_pair") || isNamed(Function, "make_tuple");
}

std::optional<unsigned> indexOfGet(const FunctionDecl *Function) {
  return isNamed(Function, "get")
             ? numberAt(Function->getTemplateSpecializationArgs(), 0)
             : std::nullopt;
}

std::optional<SpanParts> partsOfSpan(QualType Type) {
  const ClassTemplateSpecializationDecl *Class = libraryInstance(Type);
  if (!Class || Class->getName() != "span")
    return std::nullopt;
  SpanParts Parts{findMember(Class,
                             [](const FieldDecl *F) {
                               return F->getType()->isPointerType();
                             }),
                  findMember(Class,
                             [](const FieldDecl *F) {
                               return F->getType()->isIntegerType();
                             }),
                  numberAt(&Class->getTemplateArgs(), 1).value_or(0)};
  return Parts.Data.empty() ? std::nullopt : std::optional(std::move(Parts));
}

} // namespace cudatidy::models
