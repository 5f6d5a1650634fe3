// The things that have a name: variables, fields and functions.

#pragma once

#include "analysis/ir/Type.h"
#include "analysis/models/Function.h"

namespace cudatidy::ir {

struct Node;

/// Each is one object within a translation unit, so pointers compare them.
struct Entity {
  enum class Kind : uint8_t { Variable, Field, Function };

  explicit Entity(Kind Is) : Is(Is) {}

  const Kind Is;
  /// Empty for a temporary, a base class and the like.
  StringRef Name;
  /// For a function, the type that it returns.
  const Type *Of = nullptr;
  /// The instances of a template all have that of the template.
  SourceLocation Loc;
  Origin From = 0;
};

/// A member or a base class of a record.
struct Field : Entity {
  Field() : Entity(Kind::Field) {}
  static bool classof(const Entity *E) { return E->Is == Kind::Field; }

  const Type *Parent = nullptr;
  int64_t Offset = 0;
  bool IsBase = false;
  /// It is the base class that begins where its object does, so the two have
  /// one address and no operation goes from one to the other. A virtual base
  /// counts as one too.
  bool SharesAddress = false;
  bool IsBitField = false;
  bool IsInUnion = false;
  bool IsPublic = true;
  bool IsPrivate = false;
};

enum class Storage : uint8_t {
  Local,
  Parameter,
  Temporary,
  Global, ///< Also a static local, and a variable in the device's memory.
  Shared,
  DynamicShared, ///< `extern __shared__`.
};

/// A number within a constant object.
struct ConstantPart {
  int64_t Offset;
  const Type *Of;
  int64_t Number; ///< The bits of a floating-point number.
};

struct Variable : Entity {
  Variable() : Entity(Kind::Variable) {}
  static bool classof(const Entity *E) { return E->Is == Kind::Variable; }

  /// Whether each call of its function has one of its own.
  bool isInFrame() const {
    return Lives == Storage::Local || Lives == Storage::Parameter ||
           Lives == Storage::Temporary;
  }

  Storage Lives = Storage::Local;
  /// Its number in the frame, below Body::Variables. Parameters come first.
  unsigned Index = 0;
  /// It is another name for an object that lives elsewhere: a reference, or a
  /// parameter of aggregate type, which the caller builds. What defines it
  /// gives that object's address, and Op::Variable gives the same.
  bool IsAlias = false;
  /// `__attribute__((cleanup))` hands it to a function at the end of its scope.
  bool HasCleanup = false;

  // The rest describes one that is not in a frame.
  bool IsOnDevice = false; ///< `__device__` or `__constant__`.
  bool IsManaged = false;
  bool IsStaticLocal = false;
  bool IsExternallyVisible = false;
  unsigned Alignment = 1;
  /// What a small constant is known to hold.
  ArrayRef<ConstantPart> Contents;
};

/// The code of a function.
struct Body {
  /// A statement. A constructor's begins with its member initializers.
  const Node *Code = nullptr;
  unsigned Variables = 0;
  unsigned Nodes = 0;
  /// The user's functions that it calls, names or runs as a destructor.
  ArrayRef<const Function *> Uses;
  /// False if a compile error or a test of `__CUDA_ARCH__` may hide some of it.
  /// Nothing may then be concluded from what it lacks.
  bool IsWhole = true;
  /// It is not whole even as the code for one device: there is an error, or a
  /// barrier that only another architecture sees.
  bool MayLackDeviceCode = false;
  /// It is nested too deeply, and what lies below that limit is missing.
  bool IsCutOff = false;
  /// It asks whether kernels may touch ordinary host memory.
  bool AsksForPageableAccess = false;
  /// It comes from another translation unit, so no syntax stands behind it.
  bool IsLinked = false;
};

/// What is known of a function apart from its code: its attributes, and what
/// the models say of it.
struct Description {
  /// Its row of the API table, or null.
  const models::Function *Api = nullptr;
  models::DeviceBuiltin OnDevice;
  models::Model Standard = models::Model::None;
  // For these, see analysis/models/Standard.h.
  bool KeepsNoPointer = false;
  bool IsHostAlgorithm = false;
  bool MayWaitForDevice = false;
  bool IsStandard = false;
  bool IsTemplateLibrary = false;
  bool IsStreamOutput = false;
  bool IsTest = false;

  /// The most threads that `__launch_bounds__` allows a block, and its place.
  std::optional<unsigned> LaunchBound;
  SourceLocation LaunchBoundLoc;
  /// What `__cluster_dims__` gives, or zeros.
  std::array<unsigned, 3> Cluster{};
  /// The numbers among its template arguments.
  ArrayRef<int64_t> TemplateNumbers;
};

struct Function : Entity {
  enum class Role : uint8_t {
    Plain,
    Method, ///< It has an object. A static method is plain.
    Constructor,
    Destructor,
  };
  /// What an overloaded operator does to its first operand.
  enum class Assignment : uint8_t { None, Replaces, Updates };

  Function() : Entity(Kind::Function) {}
  static bool classof(const Entity *E) { return E->Is == Kind::Function; }

  bool hasObject() const { return Does != Role::Plain; }
  bool isLambda() const { return Does == Role::Method && Class->IsClosure; }
  /// Null if no engine may look inside: it is a library's, or is not defined.
  const Body *body() const { return Code ? *Code : loadBody(); }
  const Description &description() const {
    return Described ? *Described : loadDescription();
  }

  Role Does = Role::Plain;
  Assignment Assigns = Assignment::None;
  /// The record that declares it, or null.
  const Type *Class = nullptr;
  ArrayRef<const Variable *> Parameters;
  /// How many of them have no default argument.
  unsigned RequiredArguments = 0;
  /// The virtual methods that it overrides directly.
  ArrayRef<const Function *> Overrides;

  /// The user declared it. A function that the compiler knows, as `memcpy`, is
  /// not the user's wherever it is declared.
  bool IsUserCode = false;
  /// The user wrote a body for it or promised one, so it is not defaulted.
  bool IsUserProvided = false;
  /// It has no body in the unit that named it, and another may give it one.
  bool IsDefinedElsewhere = false;
  bool IsKernel = false;
  bool RunsOnHost = true;
  bool RunsOnDevice = false;
  bool IsMain = false;
  bool IsExternC = false;
  bool IsNoReturn = false;
  /// An exception that tries to leave it ends the program.
  bool IsNoThrow = false;
  /// It is a template as written, or a part of one.
  bool IsTemplate = false;
  bool IsConst = false;
  bool IsVirtual = false;
  bool IsPure = false;
  bool IsCallOperator = false;
  bool IsCopyConstructor = false;
  bool IsMoveConstructor = false;

  Source *Loader = nullptr;

private:
  const Body *loadBody() const;
  const Description &loadDescription() const;

  mutable std::optional<const Body *> Code;
  mutable const Description *Described = nullptr;
};

/// Whether \p Callee is given a status, and so is there to check or to
/// translate it.
bool takesStatus(const Function &Callee);

/// The method that a virtual call of \p Method runs on an object of \p Class,
/// or null if \p Class has none.
const Function *finalOverrider(const Function &Method, const Type &Class);

} // namespace cudatidy::ir
