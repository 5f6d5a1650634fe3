// Executes a kernel for all the threads of a block at once. Each group of
// members below is defined in the file that its heading names.

#pragma once

#include "analysis/api/DeviceBuiltins.h"
#include "analysis/device/Flow.h"
#include "analysis/device/Memory.h"
#include "analysis/device/Scenario.h"
#include "analysis/device/Survey.h"
#include "analysis/device/Suspects.h"
#include "analysis/device/Types.h"
#include "clang/AST/StmtCXX.h"

namespace cudatidy::device {

class Interpreter {
public:
  Interpreter(Survey &Reader, const Scenario &Given);
  Outcome run();

private:
  /// A place to which threads jump, and those that wait there.
  struct Target {
    unsigned Locals; ///< How many local objects are alive there.
    /// Stands in for the jump as the reason why threads parted.
    const Stmt *Owner = nullptr;
    Flow Waiting;
  };

  /// Threads that went another way than the running ones, for now.
  struct Parting {
    Place Where;
    Guards Gone;
    const void *Until;
    bool IsExit;
    /// Nothing is left for them to do, so for a warp they have exited too.
    bool IsIdle;
  };

  struct Frame {
    const FunctionDecl *Function;
    Target Returned;
    unsigned Call = 0; ///< An index into Trace::Calls.
    /// The thread ends when this function does.
    bool IsLast = true;
    const Frame *Caller = nullptr;
    Value This = Value::vague(), Result;
    llvm::SmallDenseMap<const Decl *, Value, 8> Addresses{0};
    Target *Break = nullptr, *Continue = nullptr;
    std::map<const Stmt *, Target> Labels; ///< With the cases of a switch.
  };

  struct Argument {
    const Expr *Source;
    /// The type of the object, with the parameter's qualifiers.
    QualType Type;
    Value Held;
    bool IsAddress;
  };
  using Arguments = ArrayRef<Argument>;

  /// The cost of one operation on conditions.
  static constexpr uint64_t StepsPerDecision = 24;

  struct Loop;
  struct WarpCall;

  // Interpreter.cpp: the launch, the blocks and the faults.
  void runBlock(std::optional<Triple> Index);
  std::vector<std::optional<Triple>> chooseBlocks();
  void bindParameter(const ParmVarDecl *Parameter, const LaunchValue *Passed);
  void bindValue(const Value &Address, const ValueDecl *Named,
                 const LaunchValue &Passed);
  RegionId bufferRegion(unsigned Index, const ValueDecl *Named, int64_t Offset);
  void findUnwrittenResults();
  Value coordinate(api::DeviceOp Of, unsigned Axis);
  Value threadNumbers() const;
  uint64_t symbolFor(const void *Thing);
  uint64_t freshSymbol() { return mix(Log.Blocks.size(), ++Symbols); }
  uint64_t spent() const { return Steps + Facts.work() * StepsPerDecision; }
  bool proceed();
  void charge(const Value &Made);
  Place here(const Stmt *At) const { return {At, Current->Call}; }
  Witness witness(Place Where, unsigned Thread) const;
  bool isNew(FaultKind Kind, const Stmt *Cause) const;
  Fault &report(Fault Found, const Stmt *Cause);

  // Statements.cpp
  void execute(const Stmt *S);
  void dispatch(const Stmt *S);
  void executeBlock(const CompoundStmt *Block);
  void repeatFromLabel(ArrayRef<const Stmt *> Done);
  void executePart(const Stmt *Whole, const Stmt *Part);
  void executeIf(const IfStmt *If);
  void executeSwitch(const SwitchStmt *Switch);
  void executeReturn(const ReturnStmt *Return);
  void declare(const VarDecl *Variable);
  void branch(const Condition &Test, const Stmt *At,
              llvm::function_ref<void()> Then, llvm::function_ref<void()> Else);
  void jumpIf(const Guards &Test, Target &To, const Stmt *At);
  void arrive(Target &At);
  Target &label(const Stmt *Labelled);

  // Loops.cpp
  void executeLoop(const Stmt *S);
  bool testLoop(Loop &L);
  bool hasRunEnough(const Loop &L) const;
  bool skipRounds(Loop &L);
  void abandon(Loop &L);
  SmallVector<std::pair<RegionId, Value>> stepsOf(const Loop &L);
  void forgetRounds(const Loop &L);

  // Expressions.cpp
  Value value(const Expr *E);
  Value address(const Expr *E);
  Condition test(const Expr *E);
  Value evaluate(const Expr *E);
  Value evaluateAny(const Expr *E);
  Value evaluateName(const ValueDecl *Named);
  Value evaluateElement(const ArraySubscriptExpr *Element);
  Value evaluateMember(const MemberExpr *Member);
  Value evaluateCast(const CastExpr *Cast);
  Value evaluateChoice(const AbstractConditionalOperator *Choice, bool AsPlace);
  Value evaluateUnknown(const Expr *E);
  std::optional<Value> constantOf(const VarDecl *Variable) const;
  Value memberAddress(const Value &Object, const FieldDecl *Field);

  // Operators.cpp
  Value evaluateUnary(const Expr *E, Unary Parts);
  Value evaluateBinary(const Expr *E, Binary Parts);
  Value assign(const Expr *E, Binary Parts);
  Value operate(const Expr *E, Binary Parts, const Value &A, const Value &B,
                QualType Type);
  Value offset(const Value &Pointer, QualType PointerType, const Value &Index);
  Condition testLogical(const Expr *E, Binary Parts);
  Condition compareValues(BinaryOperatorKind Operator, const Value &A,
                          const Value &B, QualType Type);
  Value numberOf(const Value &Pointer);
  Value noteOverflow(const Expr *E, Value Wrapped, const Value &Exact,
                     NumberType Type);

  // Objects.cpp
  Value newLocal(QualType Type, const VarDecl *Named = nullptr);
  Value staticAddress(const VarDecl *Variable);
  Value asPointer(const Value &Unknown, const ValueDecl *Named = nullptr);
  void initialize(const Value &Address, QualType Type, const Expr *Init);
  void initializeList(const Value &Address, QualType Type,
                      ArrayRef<const Expr *> Inits, const FieldDecl *Active);
  Value peek(const Value &Address, QualType Type);
  void poke(const Value &Address, QualType Type, const Value &Stored);
  void fill(const Value &Address, QualType Type, const Value &Whole);
  Value digestOf(const Value &Address, QualType Type);
  void escape(const Value &Pointer, bool MayWrite, unsigned Depth = 0);
  std::optional<int64_t> commonOffset(const Value &Address) const;

  // Accesses.cpp
  Value load(const Value &Address, QualType Type, const Expr *At);
  void store(const Value &Address, QualType Type, const Value &Stored,
             const Expr *At);
  void copy(const Value &To, const Value &From, QualType Type, const Expr *ToAt,
            const Expr *FromAt);
  void record(AccessKind Kind, const Value &Address, QualType Type,
              const Expr *At, const Value &Stored = Value::vague());
  void recordLocal(Access Made);
  Taints taintUnwritten(const Value &Address, QualType Type, const Expr *At);
  void use(const Taints &Marks, const Stmt *At, bool AsAddress);
  void confirm(Taint Mark, const Stmt *At);
  void explainUnwritten(Fault &Found, RegionId Id, Term Offset);
  void blameExit(Fault &Found, unsigned Writer);
  bool isHere(unsigned Thread, bool AllowLengthGuard = false) const;

  // Calls.cpp
  Value call(const CallExpr *Call);
  Value construct(const CXXConstructExpr *Construct, const Value &Address);
  Value allocate(const Expr *At, const Value &Bytes);
  Value evaluateNew(const CXXNewExpr *New);
  const FunctionDecl *resolve(const CallExpr *Call);
  void addArguments(SmallVectorImpl<Argument> &To, const FunctionDecl *Callee,
                    ArrayRef<const Expr *> Written);
  Value enter(const FunctionDecl *Definition, const Expr *At, Arguments Passed);
  void runFrame(Frame &New);
  void bindCaptures(const CXXRecordDecl *Closure);
  void runInitializers(const CXXConstructorDecl *Constructor);

  // Builtins.cpp
  Value callBuiltin(const FunctionDecl *Callee, const Expr *At,
                    Arguments Passed);
  std::optional<Value> callOnNumbers(api::DeviceOp Op, Arguments Passed);
  std::optional<Value> callOnMemory(api::DeviceOp Op, const Expr *At,
                                    Arguments Passed);
  Value callUnknown(api::DeviceOp Op, const FunctionDecl *Callee,
                    const Expr *At, Arguments Passed);
  Value callAtomic(api::DeviceOp Op, const Expr *At, Arguments Passed);
  void copyBytes(const Expr *At, Arguments Passed, bool IsFill);
  void executeAssembly(const GCCAsmStmt *Assembly);
  void trap();
  Value inputOf(const Argument &Passed);
  Value resultOf(const Expr *At, const Value &Whole);
  Value vectorOf(QualType Type, ArrayRef<Value> Parts);

  // Barriers.cpp
  void barrier(const Expr *At);
  void order(const Stmt *At, unsigned Width);
  void orderEverything(const Stmt *At);
  std::optional<std::pair<unsigned, unsigned>>
  findParted(const Guards &Gone, unsigned Begin, unsigned End);
  Value callOnGroup(api::DeviceOp Op, const Expr *At, Arguments Passed);
  Value groupQuery(api::DeviceOp Op, unsigned Width);
  Value widthOf(QualType Group, const Value &Held);
  Value callCollective(const FunctionDecl *Callee, const Expr *At,
                       Arguments Passed);
  Value callOnMatrix(api::DeviceOp Op, const Expr *At, Arguments Passed);

  // Warps.cpp
  Value callInWarp(api::DeviceOp Op, const Expr *At, Arguments Passed,
                   std::optional<unsigned> TileSize);
  void checkMask(const WarpCall &Call);
  Value shuffle(const WarpCall &Call, Arguments Passed);
  Value vote(const WarpCall &Call, const Value &Input);

  Survey &Reader;
  const Program &Code;
  ASTContext &Context;
  const Scenario &Given;
  const unsigned Threads;

  Logic Facts;
  Trace Log;
  Memory Heap{Log, Facts};
  Suspects Doubts;
  Outcome Result;

  Flow Now;
  Frame *Current = nullptr;
  std::vector<Parting> Partings;
  std::vector<Region> Locals;
  std::array<Value, 3> ThreadIndex;
  /// The expression statement that was begun last.
  const Expr *Discarded = nullptr;
  /// The statement with which the thread ends, if one is being executed.
  const Stmt *LastStatement = nullptr;

  llvm::DenseMap<const void *, RegionId> NamedRegions;
  llvm::DenseMap<uint64_t, RegionId> PointedRegions;
  llvm::DenseMap<const void *, uint64_t> NamedSymbols;
  llvm::DenseMap<uint64_t, const FunctionDecl *> Functions;
  llvm::DenseSet<std::pair<unsigned, const Stmt *>> Reported;

  /// A warp operation that lanes missed. They may yet come to its twin.
  struct MissedCall {
    api::DeviceOp Op;
    Guards Running;
    unsigned Present, Absent;
    Fault Found;
  };
  std::vector<MissedCall> Missed;

  uint64_t Steps = 0, Symbols = 0, Exchanges = 0;
  /// Past so many steps, loops run as few rounds as can be.
  uint64_t HurryAfter = 0;
  uint64_t LoopAllowance = 0;
  unsigned Depth = 0;
  bool IsStopped = false, LacksCode = false, HoldsLock = false;
  bool IsRoundDoubtful = false, HasFence = false, CoversGrid = false;
  /// Set whenever a value differs between threads.
  bool SawVarying = false;
};

} // namespace cudatidy::device
