#include "checks/fixes/TestedValues.h"
#include "analysis/models/Table.h"

namespace cudatidy {

using Cell = TestedValues::Cell;
using Cells = SmallVector<Cell, 2>;

/// The cells that make up \p E after \p Depth pointers are followed from it.
/// With \p WithOwners, a field's object counts too.
static Cells cellsOf(const Expr *E, int Depth, const Program &Code,
                     bool WithOwners = true) {
  Cells Found;
  SmallVector<std::pair<const Stmt *, int>> Pending = {{E, Depth}};
  while (!Pending.empty()) {
    const auto [Node, Level] = Pending.pop_back_val();
    if (!Node || Level < 0 || isa<UnaryExprOrTypeTraitExpr, LambdaExpr>(Node))
      continue;
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node)) {
      Found.emplace_back(Name->getDecl()->getCanonicalDecl(), Level);
    } else if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
      Found.emplace_back(Member->getMemberDecl()->getCanonicalDecl(), Level);
      if (WithOwners)
        Pending.emplace_back(Member->getBase(), Member->isArrow());
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node)) {
      Pending.emplace_back(Element->getBase(), Level + 1);
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(Node)) {
      Pending.emplace_back(Unary->getSubExpr(),
                           Level + (Unary->getOpcode() == UO_Deref) -
                               (Unary->getOpcode() == UO_AddrOf));
    } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
      // A library's function may hand on its arguments, as `std::min` does.
      if (const FunctionDecl *Callee = Code.definitionOf(calleeOf(Call)))
        Found.emplace_back(Callee->getCanonicalDecl(), Level);
      else if (models::statusLibrary(Call) == models::Library::None)
        for (const Stmt *Child : Call->children())
          Pending.emplace_back(Child, Level);
    } else {
      for (const Stmt *Child : Node->children())
        Pending.emplace_back(Child, Level);
    }
  }
  return Found;
}

namespace {

class Flows {
public:
  explicit Flows(Analysis &Unit) : Code(Unit.program()), Api(Unit.api()) {}

  void scan(const FunctionDecl *Function) {
    const bool IsOpen =
        !Function->isMain() && !Code.areCallersVisible(Function);
    if (IsOpen) {
      Pending.emplace_back(Function->getCanonicalDecl(), 0);
      for (const ParmVarDecl *Parameter : Function->parameters())
        Pending.emplace_back(Parameter,
                             !Parameter->getType()->isReferenceType());
    }
    walk(Function, [&](const Stmt *Node) {
      noteTests(Node);
      noteCopies(Node, Function);
      if (const auto *Name = dyn_cast<DeclRefExpr>(Node);
          IsOpen && Name && isa<VarDecl>(Name->getDecl()) &&
          Name->getDecl()->isExternallyVisible())
        Pending.emplace_back(Name->getDecl()->getCanonicalDecl(), 0);
      return true;
    });
  }

  llvm::DenseSet<Cell> tested() {
    llvm::DenseSet<Cell> Tested;
    while (!Pending.empty())
      if (const Cell Next = Pending.pop_back_val(); Tested.insert(Next).second)
        llvm::append_range(Pending, Sources.lookup(Next));
    return Tested;
  }

private:
  /// `if (p) cudaFree(p);` is no way to get by without the memory.
  bool onlyGuardsRelease(const IfStmt *If) const {
    const Stmt *First = If->getThen();
    if (const auto *Block = dyn_cast<CompoundStmt>(First);
        Block && First->getBeginLoc().isFileID())
      First = Block->body_front();
    bool Releases = false;
    if (First && !If->getElse())
      walk(First, [&](const Stmt *Node) {
        const auto *Call = dyn_cast<CallExpr>(Node);
        const models::Function *Row = Call ? Api.find(calleeOf(Call)) : nullptr;
        if (Row && Row->Does == models::Effect::Release && Call->getNumArgs())
          Releases |=
              cellsOf(Call->getArg(0), 0, Code) == variablesIn(If->getCond());
        return !Releases;
      });
    return Releases;
  }

  Cells variablesIn(const Expr *E) const { return cellsOf(E, 0, Code); }

  void test(const Expr *E) {
    if (E && !Guards.contains(E))
      llvm::append_range(Pending, variablesIn(E));
  }

  void noteTests(const Stmt *Node) {
    if (const auto *If = dyn_cast<IfStmt>(Node)) {
      if (If->getCond() && onlyGuardsRelease(If))
        walk(If->getCond(),
             [&](const Stmt *Part) { return Guards.insert(Part).second; });
      test(If->getCond());
    } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
      test(Switch->getCond());
    } else if (isLoop(Node)) {
      test(partsOf(Node).Test);
    } else if (const auto *Choice =
                   dyn_cast<AbstractConditionalOperator>(Node)) {
      test(Choice->getCond());
    } else if (const auto *E = dyn_cast<Expr>(Node);
               isa_and_nonnull<BinaryOperator, UnaryOperator, CastExpr>(E) &&
               E->isKnownToHaveBooleanValue()) {
      test(E);
    }
  }

  /// What is stored through a copy of a pointer shows through the pointer.
  void copy(llvm::function_ref<Cells(int)> Target, const Expr *From,
            bool IsReference = false) {
    for (const int Depth : {0, 1})
      for (const Cell &To : Target(Depth))
        for (const Cell &Source : cellsOf(From, Depth, Code, Depth == 0)) {
          Sources[To].push_back(Source);
          if (Depth > 0 || IsReference)
            Sources[Source].push_back(To);
        }
  }

  void copy(const ValueDecl *To, const Expr *From) {
    if (To && From)
      copy([&](int Depth) { return Cells{{To->getCanonicalDecl(), Depth}}; },
           From, To->getType()->isReferenceType());
  }

  template <typename Arguments>
  void pass(const FunctionDecl *Callee, Arguments Given, bool HasObject) {
    if (const FunctionDecl *Definition = Code.definitionOf(Callee);
        Definition && runsOnHost(Definition))
      for (auto [Parameter, Argument] : llvm::zip(
               Definition->parameters(), llvm::drop_begin(Given, HasObject)))
        copy(Parameter, Argument);
  }

  void noteCopies(const Stmt *Node, const FunctionDecl *Function) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(Node)) {
      for (const Decl *Each : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Each))
          copy(Variable, Variable->getInit());
    } else if (const auto *Return = dyn_cast<ReturnStmt>(Node)) {
      copy(Function, Return->getRetValue());
    } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
      pass(calleeOf(Call), Call->arguments(),
           isa<CXXOperatorCallExpr>(Call) &&
               isa_and_nonnull<CXXMethodDecl>(calleeOf(Call)));
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node)) {
      pass(Construct->getConstructor(), Construct->arguments(), false);
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(Node);
               Binary && Binary->isAssignmentOp()) {
      copy(
          [&](int Depth) {
            return cellsOf(Binary->getLHS(), Depth, Code, false);
          },
          Binary->getRHS());
    }
  }

  const Program &Code;
  const models::Table &Api;
  /// The cells whose values reach each cell.
  llvm::DenseMap<Cell, Cells> Sources;
  SmallVector<Cell> Pending;
  llvm::DenseSet<const Stmt *> Guards;
};

} // namespace

TestedValues TestedValues::compute(Analysis &Unit) {
  Flows All(Unit);
  for (const FunctionDecl *Function : Unit.program().functions())
    if (runsOnHost(Function))
      All.scan(Function);
  TestedValues Result;
  Result.Code = &Unit.program();
  Result.Tested = All.tested();
  return Result;
}

bool TestedValues::isTested(const Expr *E, int Depth) const {
  return llvm::any_of(cellsOf(E, Depth, *Code, /*WithOwners=*/false),
                      [&](const Cell &Each) { return Tested.contains(Each); });
}

} // namespace cudatidy
