// Every limit on the work of the analysis, each with its reason. They count
// steps and things, never seconds, so results repeat.

#pragma once

#include <cstddef>
#include <cstdint>

namespace cudatidy::budget {

// Linking.

/// Each unit that a body is taken from may have to be parsed first. A wrapper
/// is seldom more than a few files deep.
constexpr unsigned LinkDepth = 3;
constexpr size_t LinkedUnits = 32;
/// So many units are parsed to see whether one defines a name, or to find what
/// uses it.
constexpr size_t CandidateUnits = 8;

// Lowering.

/// The instances of a kernel template are taken until they have so many nodes:
/// about as much code as the device engine gets through in one kernel's steps.
constexpr size_t NodesPerTemplate = 20'000;
/// The native stack grows with the nesting of statements and expressions.
constexpr unsigned LoweringDepth = 600;
/// A longer list of numbers is a table, whose contents steer nothing.
constexpr int64_t ListElements = 64;

namespace host {

/// The steps after which an entry follows only cheap calls. It has as many
/// again to come to its end, and StepsPerNode more for each of its own nodes.
constexpr size_t EntrySteps = 150'000, StepsPerNode = 60;
/// The same for an entry that is seen again from its callers.
constexpr size_t InnerEntrySteps = 20'000;
/// All the instances of a template share these.
constexpr size_t StepsPerTemplate = 400'000;
/// The steps for a call into another unit. Wrappers, constructors and launchers
/// need fewer, and the other unit's own analysis judges what is larger.
constexpr size_t LinkedCallSteps = 6000;
/// All the entries that other units supply for one question share these.
constexpr size_t LinkedEntrySteps = 150'000;
/// The steps for a call that has nothing to do with resources.
constexpr size_t PlainCallSteps = 1500;
/// A call that has taken no more than this is followed with no way back, which
/// saves a copy of the paths.
constexpr size_t CheapCall = 300;
/// A function that is not a root is seen again from one, and to any depth.
constexpr unsigned DepthFromRoot = 16, DepthOtherwise = 5;
/// The native stack grows with the nesting of statements and expressions.
constexpr unsigned Nesting = 600;
/// A loop runs round by round for so long, before one round stands for the
/// rest. Most arrays of streams and devices are shorter.
constexpr unsigned Rounds = 12;
constexpr size_t StepsInRounds = 1500;
/// So many returns from its rounds stand for those from later ones.
constexpr size_t ReturnsFromLoop = 2;

/// An entry begins with facts about the members that it and so many of the
/// functions which it leads to name, up to so many resources. Each of those
/// makes every copy of a path dearer.
constexpr size_t MentioningFunctions = 32, AssumedResources = 48;

/// More paths than this are joined although they differ in their resources.
constexpr size_t Paths = 12;
/// Up to so many are kept apart within one condition, which loses nothing.
constexpr size_t PathsInCondition = 8;
/// A value with more nodes becomes a plain unknown. Joins have a lower limit,
/// since each one doubles the size.
constexpr unsigned ValueSize = 96, JoinedSize = 64, LastErrorSize = 24;
/// Every branch copies a path's facts, and every new fact revisits the open
/// ones, which are those about a choice that is not made yet.
constexpr size_t Facts = 256, OpenFacts = 10;
constexpr unsigned OpenFactSize = 128;
/// A test such as `options && options->isPinned` has no more terms.
constexpr unsigned WrittenTestSize = 16;
/// Each call looks through these lists, so a path keeps only the newest items.
constexpr size_t UnreadStatuses = 64, ToleratedFailures = 32, OpenLaunches = 64,
                 QueuedWork = 24;

/// Each record of a launch costs runs of the device engine. These limit the
/// records of one site, the members of its arguments, the ways in which its
/// choices come out, and the unknowns that get trial values.
constexpr size_t RecordsPerLaunch = 6;
constexpr unsigned LaunchMembers = 128;
/// An array of numbers in an argument is followed if it may hold a shape.
constexpr int64_t LaunchElements = 8;
constexpr size_t LaunchChoices = 8, LaunchUnknowns = 8;

} // namespace host

// The search for an input that breaks the code.
namespace inputs {

/// An input is plausible if its buffers fit the memory of a large GPU, and its
/// grid has no more threads than that has bytes.
constexpr int64_t MostBytes = 80'000'000'000;
/// How many changes are tried to get one input past a launcher's tests.
constexpr unsigned Repairs = 64;
/// The launches of one kernel, and the instances of one template, whose inputs
/// are searched. More of them seldom index in another way.
constexpr unsigned Launches = 8, Instances = 6;
/// The lengths of one launch that are made ragged, one after the other.
constexpr unsigned RaggedLengths = 3;
/// The steps of one run of the search, and of all for a template.
constexpr uint64_t StepsPerRun = 3'000'000, StepsPerTemplate = 12'000'000;

} // namespace inputs

// The device engine. A step is about one operation of one thread.
namespace device {

/// One run takes about a tenth of a second. A kernel gets several, most of
/// them short, and no more instances of a template are begun after its steps.
constexpr uint64_t StepsPerRun = 12'000'000,
                   StepsPerKernel = StepsPerRun * 3 / 2,
                   StepsPerTemplate = StepsPerRun * 2;
/// Few kernels have a fault to confirm, so those may take longer.
constexpr uint64_t StepsPerSuspect = StepsPerRun * 4;
/// A kernel built on CuTe runs through a million nodes before its first
/// access. The budgets grow by one part for each so many, up to a few times.
constexpr uint64_t NodesPerEffort = 400'000, MostEffortForSize = 4;
/// The probe has two lanes and runs each loop twice, so it needs far fewer.
constexpr uint64_t StepsPerProbe = 2'000'000;
/// What a node of the IR and an operation on conditions cost, in the time of
/// one thread's arithmetic.
constexpr uint64_t StepsPerNode = 16, StepsPerDecision = 24;
/// No block is begun after so many, since it would not get to its end.
constexpr uint64_t StepsBeforeLastBlock = StepsPerRun / 3;
/// After so many in one block, loops run as few rounds as can be, so that the
/// code behind them is still reached.
constexpr uint64_t StepsBeforeHurry = StepsPerRun / 4;
/// A round that takes fewer than these is still followed by a second.
constexpr uint64_t StepsOfCheapRound = StepsPerRun / 1000;
/// From then on, arithmetic of so many nodes of the IR is left out too.
constexpr uint64_t LongFunction = 400;
/// After so many, further blocks and launches run only the first and last
/// rounds of their loops.
constexpr uint64_t StepsBeforeBrief = StepsPerRun / 12;
/// The rounds of an outermost loop take a share of these, which is larger if it
/// holds a barrier. Each level of nesting halves it.
constexpr uint64_t StepsForLoops = StepsPerRun / 8;
constexpr unsigned ShareWithBarrier = 2, ShareWithoutBarrier = 8;
/// The search for a block that fits leaves the rest for confirming its faults.
constexpr uint64_t StepsForGuessing = StepsPerKernel / 4;

/// The native stack grows with the nesting of nodes in a run, and with that of
/// calls while features are gathered.
constexpr unsigned Nesting = 300, CallDepth = 100;
/// One level of recursion shows how a function meets itself.
constexpr unsigned Recursion = 1;

/// Two rounds show what one does to the next, and the last two hold the ragged
/// end. A tree over 1,024 threads needs eleven.
constexpr unsigned FirstRounds = 2, LastRounds = 2, TreeRounds = 11;
/// A ring of four stages shows its faults by the time that it has wrapped
/// twice.
constexpr unsigned SignalRounds = 9;
/// A loop within one piece of PTX is no longer, unless it waits.
constexpr unsigned AssemblyRounds = 32;
/// A probe's loop is stable after two, unless one change sets off another.
constexpr unsigned ProbeRounds = 6;
/// A grid is run whole, to see what it leaves unwritten, if it is this small.
constexpr uint64_t WholeGridBlocks = 64;

/// Operations on conditions in a run, and with its checkers. A node's number
/// must fit in 20 bits.
constexpr uint64_t DecisionsInRun = 900'000, Decisions = 1'000'000;
/// A condition for which no case is found in so many tries counts as false.
constexpr int SearchTries = 200;

/// An aggregate with more scalars is copied as one vague value.
constexpr size_t Leaves = 64;
/// An unknown index into a local array costs a step for each of its cells.
constexpr size_t CellsBehindIndex = 32;
/// How far pointers are followed from a local object that escapes.
constexpr unsigned EscapeDepth = 2;
/// Each byte of a store is marked as written, so a larger one is not followed.
constexpr int64_t LargestStore = 1 << 16;
/// A library's function is taken to be pure in operands up to a `float4`.
constexpr int64_t LargestOperand = 16;
/// Each load from a buffer looks through the ranges that were stored to.
constexpr size_t StoredRanges = 8;
/// The elements of a longer array are not destroyed one by one.
constexpr int64_t DestroyedElements = 16;

/// Threads at the two ends of a group show most ways in which it can part.
constexpr size_t PartedCandidates = 3;
/// How often one pair of places is examined for a race.
constexpr unsigned RaceTries = 256;
/// An access is held against so many of the nearest writes, in each of so many
/// of its cells.
constexpr unsigned NearestWrites = 6;
constexpr int64_t CellsPerAccess = 16;
/// A read at an index from data tries elements until it is past one store of
/// 16 bytes.
constexpr int64_t DataIndexes = 17;
/// An asynchronous operation is followed behind so many commits, and through so
/// many commits and waits. No pipeline has more stages.
constexpr unsigned GroupsInFlight = 8, GroupEvents = 32;
/// So many threads of a wide access are held against another access.
constexpr unsigned WideThreads = 4;

/// A function of no more nodes only wraps what it calls. So many of them hide a
/// plain access from the reader of a kernel.
constexpr unsigned WrapperNodes = 150, WrapperDepth = 4;

} // namespace device

} // namespace cudatidy::budget
