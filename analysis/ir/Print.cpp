#include "analysis/ir/Print.h"
#include "llvm/Support/Format.h"

namespace cudatidy::ir {

static StringRef nameOf(Op Is) {
  static constexpr llvm::StringLiteral Names[] = {
      "constant", "symbol",   "string",   "function",  "coordinate",
      "unknown",  "variable", "this",     "result",    "member",
      "derived",  "offset",   "load",     "store",     "update",
      "copy",     "clear",    "havoc",    "binary",    "compare",
      "convert",  "not",      "and",      "or",        "select",
      "sequence", "discard",  "throw",    "temporary", "allocate",
      "delete",   "destroy",  "call",     "launch",    "argument",
      "block",    "group",    "evaluate", "define",    "constructed",
      "if",       "loop",     "switch",   "case",      "label",
      "goto",     "break",    "continue", "return",    "try",
      "handler",  "asm"};
  static_assert(std::size(Names) == size_t(Op::Asm) + 1);
  return Names[size_t(Is)];
}

static std::string nameOf(const Entity &Named) {
  if (const auto *Local = dyn_cast<Variable>(&Named);
      Local && Local->Name.empty())
    return "%" + std::to_string(Local->Index);
  return Named.Name.empty() ? "<" + Named.Of->spelling() + ">"
                            : Named.Name.str();
}

static StringRef nameOfCoordinate(models::DeviceOp Of) {
  using models::DeviceOp;
  if (Of == DeviceOp::ThreadIndex || Of == DeviceOp::BlockIndex)
    return Of == DeviceOp::ThreadIndex ? "threadIdx" : "blockIdx";
  return Of == DeviceOp::BlockSize ? "blockDim" : "gridDim";
}

static bool holdsStatements(const Node &N) {
  return llvm::is_contained({Op::Block, Op::Group, Op::If, Op::Loop, Op::Switch,
                             Op::Try, Op::Handler},
                            N.Is);
}

namespace {

class Printer {
public:
  explicit Printer(raw_ostream &Out) : Out(Out) {}

  void statement(const Node &S);

private:
  bool leaf(const Node &E);
  void head(const Node &N);
  void expression(const Node *E);
  void operands(const Node &N);
  void part(StringRef Title, const Node *S);

  raw_ostream &Out;
  unsigned Depth = 1;
};

} // namespace

/// Prints \p E if it needs no parentheses, and returns whether it did.
bool Printer::leaf(const Node &E) {
  if (E.Is == Op::Constant && E.Of->Is == Type::Float)
    Out << llvm::format("%#g", symbolic::realOf(E.Number, E.Of->number()));
  else if (E.Is == Op::Constant && !E.Of->number().IsSigned)
    Out << uint64_t(E.Number);
  else if (E.Is == Op::Constant)
    Out << E.Number;
  else if (E.Is == Op::Variable || E.Is == Op::Function)
    Out << "&" << nameOf(*E.Named);
  else if (E.Is == Op::Coordinate)
    Out << nameOfCoordinate(E.coordinate()) << "." << "xyz"[E.Number];
  else if (E.Is == Op::This || E.Is == Op::Result)
    Out << nameOf(E.Is);
  else
    return false;
  return true;
}

void Printer::head(const Node &N) {
  if (N.Is == Op::Binary)
    Out << spellingOf(N.operation());
  else if (N.Is == Op::Compare)
    Out << spellingOf(N.predicate());
  else
    Out << (N.has(IsVirtual) ? "virtual-" : "") << nameOf(N.Is);
  if (N.Is == Op::Update)
    Out << spellingOf(N.operation());
  if (llvm::is_contained({Op::Load, Op::Store, Op::Update, Op::Copy, Op::Clear,
                          Op::Havoc, Op::Binary, Op::Convert, Op::Allocate},
                         N.Is))
    Out << "<" << N.Of->spelling() << ">";
  else if (N.Source && N.Is != Op::Offset)
    Out << "<" << N.Source->spelling() << ">";
  if (N.Named)
    Out << " " << nameOf(*N.Named);
  if (N.Is == Op::Define || N.Is == Op::Temporary)
    Out << ": " << N.Named->Of->spelling();
  if (N.Is == Op::Offset)
    Out << "*" << N.Number;
  if (N.Is == Op::Label || N.Is == Op::Goto || N.Is == Op::Case)
    Out << " L" << N.Number;
  if (!N.Text.empty() || N.Is == Op::String)
    (Out << " \"").write_escaped(N.Text) << "\"";
}

void Printer::operands(const Node &N) {
  for (const Node *Operand : N.Operands)
    if (Operand) {
      Out << " ";
      expression(Operand);
    }
}

void Printer::expression(const Node *E) {
  if (E->Is == Op::Argument && E->Text.empty())
    return expression((*E)[0]);
  if (leaf(*E))
    return;
  Out << "(";
  if (E->Is == Op::Block) {
    Out << "\n";
    part("", E);
    Out.indent(2 * Depth);
  } else {
    head(*E);
    operands(*E);
  }
  Out << ")";
}

void Printer::part(StringRef Title, const Node *S) {
  if (!S)
    return;
  if (!Title.empty())
    Out.indent(2 * Depth) << Title << "\n";
  ++Depth;
  statement(*S);
  --Depth;
}

void Printer::statement(const Node &S) {
  Out.indent(2 * Depth);
  if (S.Is == Op::Evaluate || (S.Of->Is != Type::Void && S.Is != Op::Block)) {
    expression(S.Is == Op::Evaluate ? S[0] : &S);
    Out << "\n";
    return;
  }
  head(S);
  if (!holdsStatements(S))
    operands(S);
  const bool HasTest = S.Is == Op::If || S.Is == Op::Switch;
  if (const Node *Test = HasTest            ? S[0]
                         : S.Is == Op::Loop ? S.test()
                                            : nullptr) {
    Out << (S.has(TestsLast) ? " then while " : HasTest ? " " : " while ");
    expression(Test);
  }
  Out << "\n";
  if (S.Is == Op::If) {
    part("", S[1]);
    part("else", S[2]);
  } else if (S.Is == Op::Loop) {
    part("", S.body());
    part("step", S.step());
    part("before each test", S.beforeTest());
  } else if (holdsStatements(S)) {
    for (const Node *Child : S.Operands.drop_front(HasTest))
      part("", Child);
  }
}

void print(const Function &Printed, raw_ostream &Out) {
  Out << (Printed.IsKernel ? "kernel " : "function ") << Printed.Name << "(";
  llvm::interleaveComma(Printed.Parameters, Out, [&](const Variable *Each) {
    Out << nameOf(*Each) << ": " << Each->Of->spelling();
  });
  Out << "): " << Printed.Of->spelling() << "\n";
  Printer(Out).statement(*Printed.body()->Code);
}

} // namespace cudatidy::ir
