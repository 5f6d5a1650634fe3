// Runs a checker once, on a success or on a failure. It works on tokens, since
// there is no syntax tree of a macro that is unused or of another build. Where
// a condition is unknown it asks Choices, so that other runs go the other way.

#pragma once

#include "analysis/models/Table.h"
#include "checks/fixes/Build.h"
#include "checks/fixes/Fragments.h"

namespace cudatidy {

/// What a run came to.
struct CheckerOutcome {
  enum class End : uint8_t {
    None,
    Stops,
    StopsWithZero, ///< The program ends, and reports success.
    Leaves,        ///< It returns, jumps or throws.
  };
  End Ends = End::None;
  /// How often the checked call was made. It is more than 1 if that is unknown.
  unsigned Evaluations = 0;
  /// It did something else, or something that was not understood.
  bool Acts = false;
  /// It took a branch whose condition is unknown.
  bool Guessed = false;
  /// It is for the status of another library.
  bool IsMistyped = false;
  /// It relies on the scope where it stands, or declares a variable there.
  bool IsUnhygienic = false;
  /// The variables that the macros declare.
  Words Declares;
  /// The user's declarations that the macros name.
  std::vector<const NamedDecl *> Names;
};

class CheckerRun {
public:
  struct Setting {
    const UserCode &Code;
    Preprocessor &PP;
    const models::Table &Api;
    models::Library Of;
    /// A function that cannot be seen, and is given the status, checks it.
    bool IsTrusted;
  };

  CheckerRun(const Setting &Given, Build &Preprocessed, Choices &Ways,
             bool Fails)
      : Given(Given), Preprocessed(Preprocessed), Ways(Ways), Fails(Fails) {}

  CheckerOutcome run(Fragment Statements);

private:
  struct Value {
    std::optional<int64_t> Number;
    /// With no Number it is a failure, which is not zero.
    bool IsStatus = false;

    std::optional<bool> truth() const {
      return Number || IsStatus ? std::optional(Number != 0) : std::nullopt;
    }
  };
  using End = CheckerOutcome::End;

  /// The macros themselves, or a function that they call.
  struct Frame {
    const DeclContext *Scope;
    llvm::StringMap<Value> Variables;
    unsigned Blocks = 0, Loops = 0;
    bool Breaks = false;
    std::optional<Value> Returned;
  };

  bool isOver() const;
  bool isInMacro() const { return Frames.size() == 1; }
  void executeAll(Fragment Statements);
  void execute(Fragment Statement);
  void executeIf(Fragment Rest);
  void executeDo(Fragment Statement);
  bool declare(Fragment Declaration);
  bool holds(Fragment Condition);
  Value evaluate(Fragment E);
  Value evaluateBinary(Fragment Left, StringRef Operator, Fragment Right);
  Value evaluateOperand(Fragment E);
  Value valueOf(Fragment Name);
  Value call(Fragment Name, Fragment Arguments);
  Value enter(const FunctionDecl *Callee, ArrayRef<Value> Arguments);
  Value passOver(Fragment Code);
  SmallVector<const NamedDecl *, 2> lookUp(Fragment Name);
  bool isKeyword(StringRef Word) const;
  bool isType(Fragment Code);
  bool isForeign(QualType Type) const;

  const Setting &Given;
  Build &Preprocessed;
  Choices &Ways;
  const bool Fails;
  std::vector<Frame> Frames;
  CheckerOutcome Out;
};

} // namespace cudatidy
