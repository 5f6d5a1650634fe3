#include "driver/link/SourceIndex.h"
#include "driver/nvcc/Tree.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using sys::path::parent_path;

namespace cudatidy::link {

std::string targetOf(const clang::tooling::CompileCommand &Command) {
  const auto Option = find(Command.CommandLine, "-o");
  const StringRef Output = Command.CommandLine.end() - Option > 1
                               ? *std::next(Option)
                               : Command.Output;
  for (const StringRef Mark : {".dir/", ".p/"})
    if (const size_t At = Output.find(Mark); At != StringRef::npos)
      return Command.Directory + "/" +
             Output.take_front(At + Mark.size()).str();
  return "";
}

SourceIndex::SourceIndex(const Files &Sources, const project::Database &Build,
                         vfs::FileSystem &Disk) {
  for (const std::string &File : Sources) {
    const auto Text = Disk.getBufferForFile(File);
    Source &New = All.emplace_back(
        Source{File, Outline(Text ? (*Text)->getBuffer() : "")});
    if (const auto Listed = Build.Commands.find(File);
        Listed != Build.Commands.end())
      for (const clang::tooling::CompileCommand &Command : Listed->second)
        if (std::string Target = targetOf(Command); !Target.empty())
          New.Targets.push_back(std::move(Target));
  }
  for (const Source &Each : All) {
    for (const Symbol &Defined : Each.Text.Definitions)
      ByName[Defined.Name].emplace_back(&Each, Defined.Class);
    Mains[parent_path(Each.File)] += Each.Text.HasMain;
    for (const std::string &Target : Each.Targets)
      Mains[Target] += Each.Text.HasMain;
  }
}

const SourceIndex::Source *SourceIndex::find(StringRef File) const {
  const auto At = partition_point(
      All, [&](const Source &Each) { return Each.File < File; });
  return At != All.end() && At->File == File ? &*At : nullptr;
}

SourceIndex::Tie SourceIndex::tieBetween(const Source &User,
                                         const Source &Definer) const {
  if (User.Text.HasMain && Definer.Text.HasMain)
    return Apart;
  // A target with a `main` is a program, and no other target links its code.
  if (!User.Targets.empty() && !Definer.Targets.empty()) {
    if (any_of(Definer.Targets,
               [&](auto &Each) { return is_contained(User.Targets, Each); }))
      return Target;
    return all_of(Definer.Targets,
                  [&](auto &Each) { return Mains.lookup(Each); })
               ? Apart
               : Shared;
  }
  const StringRef Here = parent_path(User.File),
                  There = parent_path(Definer.File);
  // Of several programs in a folder, none is known to be the user's.
  if (Definer.Text.HasMain &&
      (Mains.lookup(There) > 1 || (Here != There && Mains.lookup(Here))))
    return Apart;
  if (Here == There)
    return Folder;
  if (Mains.lookup(There))
    return OtherFolder;
  return nvcc::isWithin(There, Here) && Mains.lookup(Here) ? Below : Shared;
}

SmallVector<const SourceIndex::Source *>
SourceIndex::definers(const Symbol &Wanted) const {
  SmallVector<const Source *> Found;
  if (const auto Named = ByName.find(Wanted.Name); Named != ByName.end())
    for (const auto &[Each, Class] : Named->second)
      if ((Wanted.Class.empty() || Wanted.Class == Class) &&
          (Found.empty() || Found.back() != Each))
        Found.push_back(Each);
  return Found;
}

std::vector<SourceIndex::Files> SourceIndex::definersOf(const Symbol &Wanted,
                                                        StringRef From,
                                                        StringRef Unit) const {
  const Source *Root = find(Unit), *User = find(From);
  if (!Root || !User)
    return {};
  std::vector<Files> Groups(Apart);
  for (const Source *Each : definers(Wanted))
    if (const Tie How = tieBetween(*User, *Each);
        How != Apart && Each != Root && Each != User &&
        tieBetween(*Root, *Each) != Apart)
      Groups[How].push_back(Each->File);
  return Groups;
}

/// A file in the folder of one program is taken to be no part of another's.
bool SourceIndex::mayShareProgram(const Source &A, const Source &B) const {
  return std::min(tieBetween(A, B), tieBetween(B, A)) < OtherFolder;
}

bool SourceIndex::mayUse(const Source &User, const Symbol &Used,
                         const Source &Unit) const {
  // Many classes have a member of one name. A user of this one names its class,
  // or includes the header that goes with the unit.
  if (!User.Text.mentions(StringRef(Used.Name).ltrim('~')) ||
      !(Used.Class.empty() || User.Text.mentions(Used.Class) ||
        User.Text.mentions(sys::path::stem(Unit.File))))
    return false;
  const Tie How = tieBetween(User, Unit);
  const SmallVector<const Source *> Rivals = definers(Used);
  if (!is_contained(Rivals, &Unit))
    return mayShareProgram(User, Unit);
  return How != Apart && none_of(Rivals, [&](const Source *Rival) {
           return Rival == &User || tieBetween(User, *Rival) < How;
         });
}

SourceIndex::Files SourceIndex::nearest(
    StringRef Unit,
    function_ref<bool(const Source &, const Source &)> Uses) const {
  Files Found;
  if (const Source *Own = find(Unit))
    for (const Source &Each : All)
      if (&Each != Own && Uses(Each, *Own))
        Found.push_back(Each.File);
  sort(Found, [&](StringRef A, StringRef B) {
    return std::pair(nvcc::distance(A, Unit), A) <
           std::pair(nvcc::distance(B, Unit), B);
  });
  return Found;
}

SourceIndex::Files SourceIndex::usersOf(const Symbol &Used,
                                        StringRef Unit) const {
  return nearest(Unit, [&](const Source &User, const Source &Own) {
    return mayUse(User, Used, Own);
  });
}

SourceIndex::Files SourceIndex::writersOf(const Symbol &Written,
                                          StringRef Unit) const {
  return nearest(Unit, [&](const Source &User, const Source &Own) {
    return User.Text.writes(Written) && mayShareProgram(User, Own);
  });
}

SourceIndex::Files SourceIndex::callersOf(StringRef Unit) const {
  return nearest(Unit, [&](const Source &User, const Source &Own) {
    return any_of(Own.Text.Definitions, [&](const Symbol &Defined) {
      return mayUse(User, Defined, Own);
    });
  });
}

} // namespace cudatidy::link
