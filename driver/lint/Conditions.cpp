// Expands a condition into alternatives. `defined(A) && (B || C >= 2)` gives
// {A, B} and {A, C=2}. A part that is not understood is taken to hold.

#include "driver/lint/Conditions.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

using namespace llvm;
namespace tok = clang::tok;

namespace cudatidy::lint {
namespace {

using Tokens = ArrayRef<nvcc::RawToken>;
using Ways = std::vector<Switches>;

struct Solver {
  /// The ways to give \p Directive's condition the value \p Wanted.
  Ways directive(Tokens Directive, bool Wanted) const;
  Ways expression(Tokens Condition, bool Wanted, unsigned Depth) const;
  Ways operand(Tokens Operand, bool Wanted) const;
  Ways defined(StringRef Macro, bool Wanted) const;

  function_ref<bool(StringRef)> IsDefined;
};

} // namespace

constexpr size_t MostWays = 4;

static Ways asItIs() { return Ways(1); }

static Ways either(Ways Left, const Ways &Right) {
  for (const Switches &Each : Right)
    if (Left.size() < MostWays && !is_contained(Left, Each))
      Left.push_back(Each);
  return Left;
}

static Ways both(const Ways &Left, const Ways &Right) {
  Ways All;
  for (const Switches &First : Left)
    for (const Switches &Second : Right) {
      Switches Joined = First;
      append_range(Joined, Second);
      // `defined(N) && N >= 2` needs only the definition that has the value.
      for (const std::string &Macro : concat<const std::string>(First, Second))
        if (const auto [Name, Value] = StringRef(Macro).split('=');
            !Value.empty())
          erase(Joined, Name);
      All = either(std::move(All), {Joined});
    }
  return All;
}

/// The index of the first \p Operator outside parentheses, or the size.
static size_t findOutermost(Tokens Condition, tok::TokenKind Operator) {
  int Depth = 0;
  return find_if(Condition,
                 [&](const nvcc::RawToken &Token) {
                   Depth += (Token.Kind == tok::l_paren) -
                            (Token.Kind == tok::r_paren);
                   return Depth == 0 && Token.Kind == Operator;
                 }) -
         Condition.begin();
}

/// For `MACRO OPERATOR BOUND`, where the macro is not defined and so counts as
/// 0. A bound that is itself a macro is taken to be more than 0.
static Ways comparison(StringRef Macro, StringRef Operator, StringRef Bound,
                       bool Wanted) {
  const bool IfLess = Operator.starts_with("<") || Operator == "!=";
  const bool IfEqual = Operator.ends_with("=") && Operator != "!=";
  const bool IfGreater = Operator.starts_with(">") || Operator == "!=";
  if ((Bound == "0" ? IfEqual : IfLess) == Wanted)
    return asItIs();
  if (IfEqual != Wanted && IfGreater != Wanted)
    return asItIs();
  return {
      Switches{(Macro + "=" + Bound + (IfEqual == Wanted ? "" : "+1")).str()}};
}

Ways Solver::defined(StringRef Macro, bool Wanted) const {
  if (IsDefined(Macro) == Wanted)
    return asItIs();
  return Wanted ? Ways{Switches{Macro.str()}} : Ways();
}

Ways Solver::operand(Tokens Operand, bool Wanted) const {
  const nvcc::RawToken &First = Operand.front();
  if (First.Text == "defined" && Operand.size() > 1)
    return defined(Operand[Operand.size() > 2 ? 2 : 1].Text, Wanted);
  if (Operand.size() == 1 && First.Kind == tok::numeric_constant)
    return (First.Text != "0") == Wanted ? asItIs() : Ways();
  if (First.Kind != tok::raw_identifier || IsDefined(First.Text))
    return asItIs();
  if (Operand.size() == 1)
    return defined(First.Text, Wanted);
  return Operand.size() == 3
             ? comparison(First.Text, Operand[1].Text, Operand[2].Text, Wanted)
             : asItIs();
}

Ways Solver::expression(Tokens Condition, bool Wanted, unsigned Depth) const {
  constexpr unsigned Deepest = 64;
  if (Condition.empty() || ++Depth > Deepest)
    return asItIs();
  for (const tok::TokenKind Operator : {tok::pipepipe, tok::ampamp})
    if (const size_t At = findOutermost(Condition, Operator);
        At < Condition.size()) {
      const Ways Left = expression(Condition.take_front(At), Wanted, Depth),
                 Right = expression(Condition.slice(At + 1), Wanted, Depth);
      return (Operator == tok::pipepipe) == Wanted ? either(Left, Right)
                                                   : both(Left, Right);
    }
  if (Condition.front().Kind == tok::exclaim)
    return expression(Condition.drop_front(), !Wanted, Depth);
  if (Condition.front().Kind == tok::l_paren &&
      findOutermost(Condition, tok::r_paren) == Condition.size() - 1)
    return expression(Condition.drop_front().drop_back(), Wanted, Depth);
  return operand(Condition, Wanted);
}

Ways Solver::directive(Tokens Directive, bool Wanted) const {
  if (Directive.size() < 3)
    return asItIs();
  const StringRef Name = Directive[1].Text;
  if (Name.ends_with("def"))
    return defined(Directive[2].Text, Wanted != Name.ends_with("ndef"));
  return expression(Directive.drop_front(2), Wanted, 0);
}

Ways switchesFor(ArrayRef<Tokens> Directives,
                 function_ref<bool(StringRef)> IsDefined) {
  const Solver Solve{IsDefined};
  Ways Found = Solve.directive(Directives.back(), true);
  for (const Tokens Earlier : Directives.drop_back())
    Found = both(Found, Solve.directive(Earlier, false));
  erase(Found, Switches());
  return Found;
}

} // namespace cudatidy::lint
