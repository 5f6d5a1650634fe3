// Chooses the headers of each layer.

#include "driver/lint/Precompiled.h"
#include "driver/project/Options.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cudatidy::lint {

/// Each core has a layer to itself. The rest follow, the more widely shared
/// first.
constexpr size_t Libraries = std::size(Cores), Standard = Libraries + 1;

static size_t tierOf(StringRef Name) {
  for (const auto &[Tier, Each] : llvm::enumerate(Cores))
    if (Name == Each.Name)
      return Tier;
  return Name.find_first_of("./") == StringRef::npos ? Standard : Libraries;
}

/// It is meant to be read anew at each include.
static bool isAssert(StringRef Name) {
  return Name == "cassert" || Name == "assert.h";
}

/// The C library's headers are quick to parse, are steered by macros, and come
/// in so many combinations that no two files would share a layer.
static bool isWorthMoving(const PreprocessorLog::Include &Include) {
  const StringRef Name = Include.Name, Path = Include.Path;
  if (isAssert(Name))
    return false;
  if (!Name.ends_with(".h") || Name.starts_with("cu"))
    return true;
  return !Path.contains("/include/c++/") && !Path.contains("/lib/cuda-tidy/") &&
         !Path.starts_with("/usr/include/") && !Path.contains("/sysroot/");
}

Precompiled::Precompiled(const CompilerInvocation &Plain, Workplace &Place)
    : Plain(Plain), Place(Place) {
  if (Plain.getLangOpts().CUDA && !addLayer({}))
    return;
  Sketch = skim(invocation(), /*EnterSystem=*/false, *Place.Sources);
  for (const PreprocessorLog::Include &Include : Sketch.Includes)
    if (isWorthMoving(Include))
      Moved.push_back(Include.Name);
  addMovedHeaders();
  while (takeOutMisplaced(Sketch))
    ;
}

CompilerInvocation Precompiled::invocation() const {
  CompilerInvocation Invocation = Plain;
  if (!Layers.empty())
    startFrom(Layers.back().Path, Invocation);
  return Invocation;
}

/// Layers are built without the user's include folders, so that projects can
/// share them. One of those may hold a header that would be found first.
bool Precompiled::isShadowed(const Layer &Candidate) const {
  for (const auto &Folder : Plain.getHeaderSearchOpts().UserEntries) {
    auto IsSame = [&](const HeaderSearchOptions::Entry &Other) {
      return Other.Group > frontend::Angled &&
             llvm::sys::fs::equivalent(Other.Path, Folder.Path);
    };
    if (Folder.Group != frontend::Angled ||
        llvm::any_of(Plain.getHeaderSearchOpts().UserEntries, IsSame))
      continue;
    StringRef Absent;
    for (const StringRef Name : Candidate.Spelled) {
      const StringRef Top = Name.split('/').first;
      if (Top.empty() || Top.starts_with(".") || Top == Absent)
        continue;
      // The dialect sees to it that Clang's wrapper gets the toolkit's.
      if (Name == "cuda.h" && Candidate.Headers.empty())
        continue;
      if (!Place.Sources->exists(Folder.Path + "/" + Top))
        Absent = Top;
      else if (const auto Found =
                   Place.Sources->status(Folder.Path + "/" + Name);
               Found && !Found->isDirectory())
        return true;
    }
  }
  return false;
}

bool Precompiled::addLayer(ArrayRef<std::string> Headers) {
  Layer Next = layerOf(Headers, invocation(), Place);
  IsPutOff = Next.IsPutOff;
  if (Next.Path.empty() || isShadowed(Next))
    return false;
  Place.Files.add(Next.Inputs);
  Layers.push_back(std::move(Next));
  return true;
}

void Precompiled::addMovedHeaders() {
  for (size_t Next = 0; Next <= Standard && !IsPutOff; ++Next) {
    std::vector<std::string> Headers;
    for (const std::string &Name : Moved)
      if (tierOf(Name) == Next &&
          llvm::none_of(Layers, [&](const Layer &Below) {
            return llvm::binary_search(Below.Spelled, Name);
          }))
        Headers.push_back(Name);
    // Only the standard promises that order does not matter.
    if (Next == Standard)
      llvm::sort(Headers);
    if (!Headers.empty())
      addLayer(Headers);
  }
  if (wantsCap(Layers.size()))
    addLayer({});
}

namespace {

/// The headers that cannot come before the user's code.
struct Misplaced {
  /// The user does not include them, or sets one of their macros first.
  llvm::StringSet<> Surely;
  /// The user tests one of their macros first. But it may be one that they only
  /// got from a header which was left in its place, or was moved behind them.
  llvm::StringSet<> Perhaps;

  void addFrom(const Layer &Moved, const PreprocessorLog &Users);
  bool contains(StringRef Name) const {
    return Surely.contains(Name) || Perhaps.contains(Name);
  }
};

} // namespace

void Misplaced::addFrom(const Layer &Moved, const PreprocessorLog &Users) {
  std::vector<size_t> Position;
  for (const std::string &Header : Moved.Headers) {
    Position.push_back(llvm::find_if(Users.Includes,
                                     [&](const auto &Include) {
                                       return Include.Name == Header;
                                     }) -
                       Users.Includes.begin());
    if (Position.back() == Users.Includes.size())
      Surely.insert(Header);
  }
  for (const auto &[Theirs, Ours] : {std::pair(&Moved.Defined, &Users.Tested),
                                     {&Moved.Defined, &Users.Defined},
                                     {&Moved.Tested, &Users.Defined}})
    for (const Layer::Macro &Macro : *Theirs)
      if (const auto Touched = Ours->find(Macro.Name);
          Macro.Begun > 0 && Touched != Ours->end() &&
          Touched->second <= Position[Macro.Begun - 1] &&
          (Ours == &Users.Tested ? Perhaps : Surely)
              .insert(Moved.Headers[Macro.Begun - 1])
              .second)
        project::explain(Moved.Headers[Macro.Begun - 1] +
                         " cannot be moved, because of " + Macro.Name);
}

// Taking headers out one by one could take a build for each, as the next one
// brings the same macro in. So the second try has them all in the user's order,
// and the third only those before the first that is misplaced.
bool Precompiled::takeOutMisplaced(const PreprocessorLog &Users) {
  Misplaced Found;
  for (const Layer &Each : Layers)
    Found.addFrom(Each, Users);
  if (Found.Surely.empty() && Found.Perhaps.empty())
    return false;
  if (std::exchange(IsInUsersOrder, true)) {
    Moved.erase(
        llvm::find_if(Moved,
                      [&](StringRef Name) { return Found.contains(Name); }),
        Moved.end());
  } else {
    Moved.clear();
    for (const PreprocessorLog::Include &Include : Users.Includes)
      if (!Found.Surely.contains(Include.Name) && !isAssert(Include.Name))
        Moved.push_back(Include.Name);
  }
  Layers.resize(Plain.getLangOpts().CUDA ? 1 : 0);
  if (!Moved.empty())
    addLayer(Moved);
  return true;
}

} // namespace cudatidy::lint
