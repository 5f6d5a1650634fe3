// Takes all the paths from one entry through the syntax tree together. Each
// path has a stack of operands: evaluating an expression pushes one value on
// every path, and may split paths or move them to a pending jump.

#pragma once

#include "analysis/api/Standard.h"
#include "analysis/host/Runtime.h"
#include "clang/AST/StmtCXX.h"

namespace cudatidy::host {

class Interpreter {
public:
  Interpreter(Session &Unit, bool IsRoot)
      : R(Unit, IsRoot), T(R.T), Mem(R), Cuda(R, Mem) {}

  /// Runs \p Entry with unknown arguments. Returns false if it ran out of
  /// steps.
  bool analyse(const FunctionDecl *Entry);

  size_t steps() const { return R.Steps; }

private:
  /// Paths that have left the normal flow and have not landed yet.
  struct Jump {
    enum Way : uint8_t { Break, Continue, Return, Goto, Throw };
    Way How;
    const Stmt *From;
    const Stmt *Target;
    QualType Thrown;
    Paths Moved;
    unsigned Time;
  };

  /// A variable or a temporary that a scope will end.
  struct Local {
    Value Address;
    QualType Type;
    /// A part of the object being constructed, which only an exception ends.
    bool IsMember = false;
  };

  /// What an expression leaves on the stack. An object of class or array type
  /// is always left as its address.
  enum class Form : uint8_t { Value, Address };

  /// A call whose object, if it has one, and arguments are on the stack.
  struct Call {
    const Stmt *Node;
    const FunctionDecl *Callee;
    unsigned Count = 0; ///< Of arguments.
    bool HasObject = false;
    ArrayRef<const Expr *> Written;
    /// Where a returned object goes.
    Value Result = nullptr;
  };

  struct Loop {
    const Stmt *Node;
    /// Pushes the condition. Null for a loop that has none.
    llvm::function_ref<void(Paths &)> Test;
    llvm::function_ref<void(Paths &)> Body, Step;
    bool TestsFirst = true;
  };

  // Statements.cpp
  void execute(const Stmt *S, Paths &All);
  void executeBlock(const CompoundStmt *Block, Paths &All, bool GivesValue);
  void executeIf(const IfStmt *If, Paths &All);
  void executeSwitch(const SwitchStmt *Switch, Paths &All);
  void executeReturn(const ReturnStmt *Return, Paths &All);
  void executeTry(const CXXTryStmt *Try, Paths &All);
  void declare(const VarDecl *Variable, const Stmt *At, Paths &All);
  /// Pops a condition and returns the paths on which it is false.
  Paths split(Paths &All, const Stmt *Then = nullptr,
              const Stmt *Else = nullptr);

  // Scopes.cpp
  void inScope(const Stmt *End, Paths &All, llvm::function_ref<void()> Body);
  void leave(ArrayRef<Local> Ending, const Stmt *At, bool Unwinds, Paths &All);
  void runDestructor(const Local &Ending, const Stmt *At, Paths &All);
  /// Runs statements in the middle of an expression. A jump out of them drops
  /// that expression's operands, unless it is the return from \p IsCall.
  void aboveOperands(Paths &All, bool IsCall, llvm::function_ref<void()> Body);
  void jump(Jump::Way How, const Stmt *From, Paths &All,
            const Stmt *Target = nullptr, QualType Thrown = {});
  /// Takes the paths of the jumps since \p Since for which \p Lands holds.
  Paths land(unsigned Since, llvm::function_ref<bool(const Jump &)> Lands);
  Paths land(unsigned Since, Jump::Way How);
  /// The address of a variable or temporary of the running function.
  Value objectFor(const void *Key, Storage Lives, QualType Type);
  Value temporary(const Expr *E, QualType Type);
  void markAlive(Value Address, QualType Type, Paths &All);
  void settle(const Stmt *At, Paths &All);
  /// Counts a step. If none is left it ends the paths and returns false.
  bool step(Paths &All);

  // Loops.cpp
  void executeLoop(const Stmt *S, Paths &All);
  void executeRangeFor(const CXXForRangeStmt *For, Paths &All);
  void repeat(const Loop &Parts, Paths &All);
  void runRound(const Loop &Parts, Paths &All, Paths &Done);
  Paths test(const Loop &Parts, Paths &All);
  void runLastRound(const Loop &Parts, size_t FirstChange, Paths &All,
                    Paths &Done);
  void widen(size_t FirstChange, Paths &All);

  // Expressions.cpp
  Form evaluate(const Expr *E, Paths &All);
  void value(const Expr *E, Paths &All);
  void address(const Expr *E, Paths &All);
  void discard(const Expr *E, Paths &All);
  /// Evaluates \p E, and ends its temporaries.
  void fullValue(const Expr *E, Paths &All);
  Form evaluateName(const DeclRefExpr *Name, Paths &All);
  Form evaluateMember(const MemberExpr *Member, Paths &All);
  Form evaluateCast(const CastExpr *Cast, Paths &All);
  Form evaluateChoice(const AbstractConditionalOperator *Choice, Paths &All);
  Form evaluateUnknown(const Expr *E, Paths &All);
  std::optional<Form> evaluateLeaf(const Expr *E, Paths &All);
  Value addressOf(Path &P, const ValueDecl *Variable);
  Value load(Path &P, Value Place, const Expr *E);
  void assign(Path &P, Value Place, Value V, const Stmt *Node);

  // Operators.cpp
  Form evaluateUnary(UnaryOperatorKind Op, const Expr *E, const Expr *Operand,
                     Paths &All);
  Form evaluateBinary(BinaryOperatorKind Op, const Expr *E, const Expr *Left,
                      const Expr *Right, Paths &All);
  Form evaluateAssignment(BinaryOperatorKind Op, const Expr *E,
                          const Expr *Left, const Expr *Right, Paths &All);
  std::optional<Form> evaluateAsBuiltIn(const CXXOperatorCallExpr *E,
                                        Paths &All);
  Form evaluateSubscript(const Expr *Base, const Expr *Index, Paths &All);
  Value combine(Path &P, BinaryOperatorKind Op, Value A, Value B, QualType Left,
                QualType Right);
  Value compare(Path &P, BinaryOperatorKind Op, Value A, Value B,
                QualType Type);
  Value convert(Value V, QualType From, QualType To);
  Value bounded(Path &P, Value V);
  void noteChange(Value Place, QualType Type, Value Step);

  // Objects.cpp
  void initialize(Value Place, QualType Type, const Expr *Init, Paths &All);
  void initializeList(Value Place, QualType Type, ArrayRef<Expr *> Parts,
                      const FieldDecl *OfUnion, Paths &All);
  void initializeClosure(Value Place, const LambdaExpr *Lambda, Paths &All);
  void construct(Value Place, const CXXConstructExpr *Construct, Paths &All);
  void initializeMembers(const CXXConstructorDecl *Constructor, Paths &All);
  /// Pops the address of an object and runs its destructor.
  void destroy(QualType Type, const Stmt *At, Paths &All);
  void destroyMembers(const CXXRecordDecl *Class, const Stmt *At, Paths &All);

  // Heap.cpp
  void buildOnHeap(Value Block, Paths &All, llvm::function_ref<void()> Build);
  void evaluateNew(const CXXNewExpr *New, Paths &All);
  /// Pops a pointer and deletes it.
  void deleteObject(QualType Type, bool IsArray, const Stmt *At, Paths &All);

  // Calls.cpp
  Form evaluateCall(const CallExpr *E, Paths &All, Value Result = nullptr);
  void evaluateLaunch(const CUDAKernelCallExpr *E, Paths &All);
  void pushArguments(const FunctionDecl *Callee, ArrayRef<const Expr *> Written,
                     Paths &All);
  /// Pops the call's operands and pushes its result.
  void invoke(const Call &Made, Paths &All);
  /// The same, with a function's address below the operands.
  void invokePointer(Call Made, Paths &All);
  void invokeVirtual(Call Made, Paths &All);
  void markStatus(const Call &Made, Paths &All);
  void exitProgram(const ApiCall &Exit, Path &P);
  void invokeApi(const Call &Made, const api::Function &Api, Paths &All);

  // UnseenCalls.cpp
  void invokeUnseen(const Call &Made, Paths &All);
  void handOver(Path &P, const Call &Made, size_t Index, Value Argument);
  void runUnseenCode(Path &P, const Call &Made);
  Value resultOfUnseen(Path &P, const Call &Made, ArrayRef<Value> Operands);
  Value pureResult(const Call &Made, ArrayRef<Value> Operands);

  // Functions.cpp
  bool tryToFollow(const Call &Made, const FunctionDecl *Definition,
                   Paths &All);
  void follow(const Call &Made, const FunctionDecl *Definition, Paths &All);
  void blurResult(const Call &Made, Value Pure, unsigned Age, Paths &All);
  void bindParameters(const Call &Made, Paths &All);
  void endEntry(const FunctionDecl *Entry, Value This, Paths &All);

  // StandardModels.cpp
  bool invokeModel(const Call &Made, Paths &All);
  bool constructModel(const Call &Made, QualType Type, Paths &All);
  bool destroyModel(QualType Type, const Stmt *At, Paths &All);
  bool invokeFunctionModel(const Call &Made, api::Model Does, Paths &All);
  /// Pops the arguments. One that refers to a scalar gives that scalar.
  SmallVector<Value, 8> popValues(Path &P, const Call &Made);
  /// Calls a function object whose address is below its arguments.
  bool invokeObject(QualType Type, Call Made, Paths &All);

  // SmartPointers.cpp
  bool constructOwner(const Call &Made, QualType Type, Paths &All);
  bool invokeOwner(const Call &Made, QualType Type, api::Model Does,
                   Paths &All);
  bool makeOwner(const Call &Made, Paths &All);
  /// Pops the address of a smart pointer and releases what it owns.
  void releaseOwned(QualType Type, const Stmt *At, Paths &All);
  void runDeleter(QualType Deleter, QualType Element, const Stmt *At,
                  Paths &All);
  void share(Path &P, Value Owner, Value Control);
  void adopt(const Call &Made, QualType Type, Paths &All);
  void transferOwner(const Call &Made, QualType Type, Paths &All);

  // Containers.cpp
  void appendElement(const Call &Made, QualType Type, Path &P);
  bool constructVector(const Call &Made, QualType Type, Paths &All);
  bool invokeContainer(const Call &Made, QualType Type, api::Model Does,
                       Paths &All);
  Value elementsOf(const Path &P, Value Container, QualType Type);
  Value lengthOf(const Path &P, Value Container, QualType Type);
  void setLength(Path &P, Value Vector, QualType Type, Value Length);

  Run R;
  Terms &T;
  Memory Mem;
  Runtime Cuda;
  std::vector<Jump> Jumps;
  std::vector<Local> Locals;
  llvm::StringMap<Value> Strings;
  /// Expressions that stand for the address kept in a place.
  llvm::DenseMap<const Expr *, Value> Substitutes;
  /// The type of each shared pointer's deleter, by its control block.
  llvm::DenseMap<Value, std::pair<QualType, QualType>> SharedDeleters;
  size_t StepLimit = 0;
  bool Exhausted = false;
  unsigned Nesting = 0;
};

/// Whether values of \p Type are handled by their address.
inline bool isAggregate(QualType Type) {
  return !Type.isNull() && (Type->isRecordType() || Type->isArrayType());
}

/// As wrappedBy, which also takes the braces off a single scalar.
const Expr *unwrapped(const Expr *E);

/// Whether \p E makes a new object wherever it is told to.
bool isBuiltInPlace(const Expr *E);

} // namespace cudatidy::host
