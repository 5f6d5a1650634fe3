#include "checks/fixes/Availability.h"
#include "llvm/ADT/StringExtras.h"

namespace cudatidy {

using namespace dependency_directives_scan;

static bool opensGroup(const Directive &Each) {
  return llvm::is_contained({pp_if, pp_ifdef, pp_ifndef}, Each.Kind);
}

static bool opensLaterArm(const Directive &Each) {
  return llvm::is_contained({pp_elif, pp_elifdef, pp_elifndef, pp_else},
                            Each.Kind);
}

namespace {

/// What an arm tests. `#ifndef A` and `#if !defined(A)` come to the same.
struct Test {
  explicit Test(const Directive &Arm) {
    Words Rest = Arm.Operands;
    if (Arm.Kind == pp_else)
      Rest = {"1"};
    else if (Arm.Kind != pp_if && Arm.Kind != pp_elif)
      Rest.insert(Rest.begin(), "defined");
    IsNegated = Arm.Kind == pp_ifndef || Arm.Kind == pp_elifndef;
    Text = llvm::join(Rest, " ");
    llvm::erase_if(Rest,
                   [](StringRef Word) { return Word == "(" || Word == ")"; });
    if (Rest.size() == 3 && Rest[0] == "!" && Rest[1] == "defined") {
      IsNegated = true;
      Rest.erase(Rest.begin());
    }
    if (Rest.size() == 2 && Rest[0] == "defined")
      Text = "defined " + (Macro = Rest[1]);
  }

  std::string Text;
  /// The macro, if all that is asked is whether one is defined.
  std::string Macro;
  bool IsNegated;
};

/// An `#if` whose `#endif` is still to come.
struct Group {
  bool KnownBefore;
  bool KnownInEveryArm = true;
  bool ArmMayBeTaken = false;
  /// One of the arms so far is sure to be taken.
  bool IsSettled = false;
};

class Search {
public:
  Search(StringRef Name, ArrayRef<SourceLocation> Witnesses, Directives &Text,
         const UserCode &Code)
      : Name(Name), Text(Text), Code(Code) {
    for (const SourceLocation Loc : Witnesses)
      if (const OptionalFileEntryRef File = Text.fileOf(Loc))
        Marks[&File->getFileEntry()].push_back(offsetOf(Loc));
  }

  bool isKnownAt(SourceLocation Place) {
    const OptionalFileEntryRef File = Text.fileOf(Place);
    if (!File)
      return false;
    if (sources().isMainFile(File->getFileEntry()))
      for (const char *Language : {"__cplusplus", "__CUDACC__", "__NVCC__"})
        Truths[std::string("defined ") + Language] =
            Text.preprocessor().isMacroDefined(Language);
    assumeReached(*File, offsetOf(Place));
    return provides(*File, offsetOf(Place));
  }

private:
  SourceManager &sources() const { return Code.context().getSourceManager(); }
  unsigned offsetOf(SourceLocation Loc) const {
    return sources().getDecomposedExpansionLoc(Loc).second;
  }

  /// Records what the tests around \p Offset must have come to.
  void assumeReached(FileEntryRef File, unsigned Offset) {
    std::vector<std::vector<Test>> Open;
    for (const Directive &Each : Text.of(File)) {
      if (Each.Offset > Offset)
        break;
      if (opensGroup(Each))
        Open.push_back({Test(Each)});
      else if (!Open.empty() && opensLaterArm(Each))
        Open.back().emplace_back(Each);
      else if (!Open.empty() && Each.Kind == pp_endif)
        Open.pop_back();
    }
    for (const std::vector<Test> &Arms : Open)
      for (const Test &Arm : Arms)
        Truths[Arm.Text] = (&Arm == &Arms.back()) != Arm.IsNegated;
  }

  /// Whether the arm that \p From begins with is taken, if that is certain.
  std::optional<bool> isTaken(ArrayRef<Directive> From, bool IsFirst) const {
    const Test Arm(From.front());
    // Where a guard fails, what it guards has been defined before.
    if (Arm.IsNegated &&
        (Arm.Macro == Name ||
         (IsFirst && From.size() > 1 && From[1].Kind == pp_define &&
          ArrayRef(From[1].Operands).take_front() == ArrayRef(Arm.Macro))))
      return true;
    if (const auto Truth = Truths.find(Arm.Text); Truth != Truths.end())
      return Truth->second != Arm.IsNegated;
    // `#ifdef __DRIVER_TYPES_H__` asks for a header that the call needs too.
    const Preprocessor &PP = Text.preprocessor();
    if (const MacroInfo *Asked =
            PP.getMacroInfo(PP.getIdentifierInfo(Arm.Macro));
        Asked && Text.fileOf(Asked->getDefinitionLoc()) &&
        !Code.isUserCode(Asked->getDefinitionLoc()))
      return !Arm.IsNegated;
    return std::nullopt;
  }

  /// Directives from \p Limit on do not count.
  bool provides(FileEntryRef File, unsigned Limit) {
    if (const auto [Entry, IsNew] = Provides.try_emplace(&File.getFileEntry());
        !IsNew)
      return Entry->second;
    const std::vector<unsigned> Here = Marks.lookup(&File.getFileEntry());
    const ArrayRef<Directive> All = Text.of(File);
    std::vector<Group> Open;
    bool Known = false, HasGroup = false;
    unsigned Passed = 0;
    auto PassTo = [&](unsigned End) {
      Known |= llvm::any_of(
          Here, [&](unsigned Mark) { return Mark >= Passed && Mark < End; });
      Passed = End;
    };
    for (const auto &[Index, Each] : llvm::enumerate(All)) {
      PassTo(Each.Offset);
      if (opensGroup(Each))
        Open.push_back({Known});
      if (!Open.empty() &&
          (opensGroup(Each) || opensLaterArm(Each) || Each.Kind == pp_endif)) {
        Group &Last = Open.back();
        Last.KnownInEveryArm &= Known || !Last.ArmMayBeTaken;
        Known = Last.KnownBefore;
        if (Each.Kind == pp_endif) {
          Known = Last.KnownInEveryArm && (Last.IsSettled || Known);
          Open.pop_back();
          continue;
        }
        const std::optional<bool> Taken =
            isTaken(All.drop_front(Index), !std::exchange(HasGroup, true));
        Last.ArmMayBeTaken = !Last.IsSettled && Taken != false;
        Last.IsSettled |= Taken == true;
      } else if (Each.Offset < Limit && Each.Included) {
        Known = Known || provides(*Each.Included, UINT_MAX);
      } else if (Each.Offset < Limit && !Each.Operands.empty() &&
                 Each.Operands.front() == Name) {
        Known = Each.Kind == pp_define || (Known && Each.Kind != pp_undef);
      }
    }
    PassTo(UINT_MAX);
    return Provides[&File.getFileEntry()] = Known;
  }

  StringRef Name;
  Directives &Text;
  const UserCode &Code;
  llvm::DenseMap<const FileEntry *, std::vector<unsigned>> Marks;
  llvm::StringMap<bool> Truths{{"0", false}, {"1", true}};
  llvm::DenseMap<const FileEntry *, bool> Provides;
};

} // namespace

bool isAlwaysKnown(StringRef Name, ArrayRef<SourceLocation> Witnesses,
                   SourceLocation Place, Directives &Text,
                   const UserCode &Code) {
  return Search(Name, Witnesses, Text, Code).isKnownAt(Place);
}

} // namespace cudatidy
