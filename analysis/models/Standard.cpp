#include "analysis/models/Standard.h"
#include "analysis/models/Toolkit.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace cudatidy::models {

/// libcu++'s `array` is the standard's, for use in kernels too.
static bool isStandardClass(const CXXRecordDecl *Record) {
  return Record->isInStdNamespace() ||
         (Record->getName() == "array" &&
          outermostNamespace(Record) == "cuda" && isTemplateLibrary(Record));
}

static const ClassTemplateSpecializationDecl *standardClass(QualType Type) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Type.isNull() ? nullptr : Type->getAsCXXRecordDecl());
  return Instance && isStandardClass(Instance) ? Instance : nullptr;
}

static Class classOf(const CXXRecordDecl *Record) {
  if (!Record || !isStandardClass(Record))
    return Class::Other;
  // libstdc++ keeps the methods of shared_ptr in two bases.
  return llvm::StringSwitch<Class>(Record->getName())
      .Case("unique_ptr", Class::UniquePtr)
      .Cases({"shared_ptr", "__shared_ptr", "__shared_ptr_access"},
             Class::SharedPtr)
      .Case("vector", Class::Vector)
      .Case("array", Class::Array)
      .Default(Class::Other);
}

Class classOf(QualType Type) {
  const Class Result = classOf(standardClass(Type));
  // Its elements have no address.
  if (Result == Class::Vector && typeArgument(Type, 0)->isBooleanType())
    return Class::Other;
  return Result;
}

QualType typeArgument(QualType Type, unsigned Index) {
  const ClassTemplateSpecializationDecl *Instance = standardClass(Type);
  if (!Instance || Index >= Instance->getTemplateArgs().size())
    return {};
  const TemplateArgument &Argument = Instance->getTemplateArgs()[Index];
  return Argument.getKind() == TemplateArgument::Type ? Argument.getAsType()
                                                      : QualType();
}

bool isDefaultPolicy(QualType Type) {
  const ClassTemplateSpecializationDecl *Instance = standardClass(Type);
  return Instance && (Instance->getName() == "default_delete" ||
                      Instance->getName() == "allocator");
}

std::optional<int64_t> lengthOf(QualType Array) {
  const TemplateArgument &Length = standardClass(Array)->getTemplateArgs()[1];
  if (Length.getKind() != TemplateArgument::Integral)
    return std::nullopt;
  return Length.getAsIntegral().tryExtValue();
}

static Model modelOfMethod(const CXXMethodDecl *Method) {
  switch (Method->getOverloadedOperator()) {
  case OO_Star:
  case OO_Arrow:
    return Model::Get;
  case OO_Subscript:
    return Model::Element;
  case OO_Equal:
    return Model::Assign;
  default:
    break;
  }
  if (isa<CXXConversionDecl>(Method))
    return Model::IsSet;
  return llvm::StringSwitch<Model>(Method->getIdentifier() ? Method->getName()
                                                           : "")
      .Cases({"get", "data", "front"}, Model::Get)
      .Case("at", Model::Element)
      .Case("back", Model::Back)
      .Case("size", Model::Size)
      .Case("empty", Model::Empty)
      .Case("release", Model::Release)
      .Case("reset", Model::Reset)
      .Cases({"push_back", "emplace_back"}, Model::Append)
      .Case("resize", Model::Resize)
      .Case("clear", Model::Clear)
      .Cases({"begin", "end", "cbegin", "cend"}, Model::Iterate)
      .Cases({"reserve", "capacity", "shrink_to_fit", "use_count"},
             Model::Harmless)
      .Default(Model::None);
}

Model modelOf(const FunctionDecl *Function) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
    return classOf(Method->getASTContext().getCanonicalTagType(
               Method->getParent())) == Class::Other
               ? Model::None
               : modelOfMethod(Method);
  const StringRef Namespace = outermostNamespace(Function);
  if (!Namespace.empty() && Namespace != "std" && !isTemplateLibrary(Function))
    return Model::None;
  if (Function->getOverloadedOperator() == OO_EqualEqual)
    return Model::Equal;
  if (Function->getOverloadedOperator() == OO_ExclaimEqual)
    return Model::NotEqual;
  return llvm::StringSwitch<Model>(
             Function->getIdentifier() ? Function->getName() : "")
      .Cases({"move", "forward", "move_if_noexcept", "as_const", "addressof",
              "__builtin_addressof", "__builtin_expect", "launder",
              "__builtin_assume_aligned"},
             Function->getNumParams() < 3 ? Model::Identity : Model::None)
      .Cases({"min", "fmin", "fminf", "umin", "llmin", "ullmin"},
             Model::Minimum)
      .Cases({"max", "fmax", "fmaxf", "umax", "llmax", "ullmax"},
             Model::Maximum)
      .Case("clamp", Model::Clamp)
      .Cases({"ceil", "ceilf"}, Model::Ceiling)
      .Cases({"floor", "floorf"}, Model::Floor)
      .Case("gcd", Model::CommonDivisor)
      .Case("swap", Model::Swap)
      .Case("exchange", Model::Exchange)
      .Cases({"make_unique", "make_shared"}, Model::MakeOwner)
      .Case("invoke", Model::Invoke)
      .Default(Model::None);
}

RoundsUp roundingOf(const FunctionDecl *Function) {
  if (!Function->getIdentifier() ||
      !llvm::is_contained<StringRef>({"at", "cuda"},
                                     outermostNamespace(Function)))
    return RoundsUp::No;
  return llvm::StringSwitch<RoundsUp>(Function->getName())
      .Cases({"ceil_div", "ATenCeilDiv"}, RoundsUp::Quotient)
      .Case("GET_BLOCKS", RoundsUp::PositiveQuotient)
      .Case("round_up", RoundsUp::Multiple)
      .Default(RoundsUp::No);
}

bool isStandard(const FunctionDecl *Function) {
  const StringRef Namespace = outermostNamespace(Function);
  return Function->isExternC() || Namespace.empty() || Namespace == "std" ||
         Namespace == "__gnu_cxx";
}

bool isCallable(QualType Type) {
  Type = Type.getNonReferenceType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition())
    return Type->isFunctionType() || Type->isFunctionPointerType();
  if (Class->isInStdNamespace())
    return Class->getName() == "function" || Class->getName() == "thread";
  return Class->isLambda();
}

bool isTest(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return Method && Method->getIdentifier() && Method->getName() == "TestBody" &&
         llvm::any_of(Method->overridden_methods(),
                      [](const CXXMethodDecl *Base) {
                        return outermostNamespace(Base) == "testing";
                      });
}

bool isStreamOutput(const FunctionDecl *Function) {
  return Function->getOverloadedOperator() == OO_LessLess &&
         outermostNamespace(Function) == "std";
}

bool keepsNoPointer(const FunctionDecl *Function) {
  if (isStreamOutput(Function))
    return true;
  // What may call back may pass the pointer on.
  for (const ParmVarDecl *Parameter : Function->parameters())
    if (Parameter->getType()->isFunctionPointerType())
      return Function->getIdentifier() && Function->getName() == "qsort";
  const StringRef Name = Function->getIdentifier() ? Function->getName() : "";
  if (Function->isExternC())
    return (Function->getBuiltinID() ||
            llvm::is_contained({"stdio.h", "stdio2.h", "stdlib.h", "string.h",
                                "strings.h", "time.h", "unistd.h", "stat.h",
                                "mpi.h", "gl.h", "glext.h", "cblas.h", "omp.h"},
                               headerOf(Function))) &&
           !llvm::is_contained({"putenv", "setbuf", "setvbuf", "getline",
                                "getdelim", "reallocarray"},
                               Name);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
    return Method->getParent()->getName().ends_with("stream") ||
           Method->getParent()->getName() == "basic_string";
  // The algorithms. Those that take a user's function object are told apart by
  // their arguments.
  return llvm::is_contained(
      {"fill",           "fill_n",         "copy",        "copy_n",
       "iota",           "sort",           "stable_sort", "reverse",
       "shuffle",        "equal",          "generate",    "generate_n",
       "accumulate",     "reduce",         "min_element", "max_element",
       "count",          "partial_sum",    "sequence",    "transform",
       "inclusive_scan", "exclusive_scan", "sort_by_key", "is_sorted"},
      Name);
}

/// With no policy, Thrust takes raw pointers for the host's:
///   thrust::sort(keys, keys + n);
static bool takesRangeOfHost(const FunctionDecl *Function) {
  const ArrayRef<ParmVarDecl *> Given = Function->parameters();
  return outermostNamespace(Function) == "thrust" &&
         !isa<CXXMethodDecl>(Function) && Given.size() >= 2 &&
         Given[0]->getType()->isPointerType() &&
         Given[0]->getName().ends_with("first") &&
         Function->getNameAsString() != "distance" &&
         llvm::all_of(Given, [](const ParmVarDecl *Each) {
           return Each->getType().getNonReferenceType()->isScalarType();
         });
}

bool isHostAlgorithm(const FunctionDecl *Function) {
  if (takesRangeOfHost(Function))
    return true;
  return Function->isInStdNamespace() && !Function->isExternC() &&
         !isStreamOutput(Function) && keepsNoPointer(Function);
}

bool mayWaitForDevice(const FunctionDecl *Function) {
  if (!isTemplateLibrary(Function))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const StringRef Name = Function->getIdentifier() ? Function->getName() : "";
  return !llvm::is_contained({"raw_pointer_cast", "device_pointer_cast", "data",
                              "get", "size", "begin", "end"},
                             Name) &&
         !(Method && Method->getParent()->getName() == "device_ptr");
}

} // namespace cudatidy::models
