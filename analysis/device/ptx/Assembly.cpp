#include "analysis/device/ptx/Assembly.h"
#include "analysis/device/engine/Interpreter.h"
#include "analysis/device/ptx/Registers.h"
#include "analysis/models/ptx/Scripts.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cudatidy::device {

using ptx::Op;
using ptx::Operand;

/// It may write its first operand, and whatever the others point to.
static void executeUnknown(const Step &S) {
  S.I.R.Lost.gap(S.At, "this PTX instruction is not known");
  for (size_t Index = 0; Index < S.operands(); ++Index) {
    const Value Held = S.input(Index);
    if (Held.Region) {
      S.I.Things.escape(Held, true, S.At);
    } else if (S.Does.Operands[Index].Is == Operand::Address) {
      S.I.Things.escape(Value::vague(), true, S.At);
      S.I.Things.memory().havocShared();
    }
  }
  S.I.R.Log.HasUnseenSignals = true;
  if (S.Does.Name.contains(".sync"))
    S.I.Order.presume(S.At, WarpSize);
  if (S.operands())
    S.give(Value::vague());
}

static void execute(const Step &S) {
  switch (S.Does.Does) {
  case Op::Nothing:
    return;
  case Op::Pure:
    return S.give(Value::vague());
  case Op::Trap:
    return S.I.Library.trap();
  case Op::Unfollowed:
    return S.I.Unknown.synchronize(models::DeviceOp::Unmodelled, S.At);
  default:
    if (!executeArithmetic(S) && !executeTransfer(S) &&
        !executeSynchronization(S))
      executeUnknown(S);
  }
}

/// Stands in for the further rounds of a loop, by making their results vague.
static void abandonLoop(Interpreter &I, Registers &Held,
                        ArrayRef<ptx::Instruction> Body, const ir::Node &At) {
  I.R.Lost.approximation(At, "only the first rounds of this PTX are run");
  for (const ptx::Instruction &Each : Body) {
    if (!Each.Operands.empty())
      Held.write(Each.Operands[0], Value::vague());
    if (Each.Does == Op::Store || Each.Does == Op::Copy)
      I.Things.memory().havocAll();
    if (ptx::isSignal(Each.Does) || Each.Does == Op::ClusterWait)
      I.Order.presumeEverything(At);
  }
}

// Threads that branch forwards wait at their label, as a set of guards.
static void run(Interpreter &I, const ptx::Program &Text, Registers &Held,
                const ir::Node &At) {
  Logic &Facts = I.R.Facts;
  const llvm::SaveAndRestore Spins(I.R.IsSpinning,
                                   I.R.IsSpinning || Text.HasLoop);
  std::map<size_t, Guards> Waiting;
  Guards Here = Always;
  unsigned Rounds = 0;
  for (size_t Next = 0; Next < Text.Code.size() && I.R.proceed(At);) {
    if (const auto Joining = Waiting.extract(Next))
      Here = Facts.either(Here, Joining.mapped());
    const ptx::Instruction &Each = Text.Code[Next++];
    Held.Writers = Each.Predicate
                       ? Facts.both(Here, Held.test(*Each.Predicate).Holds)
                       : Here;
    if (Each.Does != Op::Branch) {
      I.Paths.narrow(Held.Writers, [&] { execute({I, Held, Each, At}); });
    } else if (Facts.both(Held.Writers, I.R.Now.Running) == Never) {
      continue;
    } else if (Each.Target >= Next ||
               (isDecided(Held.Writers) &&
                ++Rounds <= budget::device::AssemblyRounds)) {
      Waiting[Each.Target] = Facts.either(Waiting[Each.Target], Held.Writers);
      Here = Facts.both(Here, negate(Held.Writers));
      if (Each.Target < Next) {
        Waiting[Next] = Facts.either(Waiting[Next], std::exchange(Here, Never));
        Next = Each.Target;
      }
    } else {
      abandonLoop(I, Held,
                  ArrayRef(Text.Code).slice(Each.Target, Next - Each.Target),
                  At);
    }
  }
}

static Value registerOf(Value Given, const ir::Type &Of) {
  return Of.Is == ir::Type::Float ? Value::vague() : std::move(Given);
}

/// What the C++ code sees of a register.
static Value valueAs(Interpreter &I, const std::optional<Value> &Result,
                     const ir::Type &Of) {
  if (!Result || !(Of.isInteger() || Of.isPointer()))
    return Value::vague().taintedBy(Result ? Result->Tainted : Taints());
  if (Of.isPointer())
    return Result->Region ? *Result
                          : I.Things.window().pointerAtGeneric(*Result);
  return Of.Is == ir::Type::Bool ? *Result : convert(*Result, {}, Of.number());
}

/// The padding of a tile may go into a product unwritten, but an accumulator
/// that began with no value has none after any number of them:
///   float sums[4];
///   for (int k = 0; k < depth; ++k) mma(sums, a[k], b[k]);
static Taints ofUnsetLocals(const Trace &Log, const Taints &Marks) {
  return zipWith(
      [&](Taint Mark) -> Taint {
        const TaintSource *Source =
            Mark ? &Log.Deferred.sourceOf(Mark) : nullptr;
        return Source && Source->Is == TaintSource::UnwrittenMemory &&
                       Log.Regions[Source->Detail.Region].In == Space::Local
                   ? Mark
                   : 0;
      },
      Marks);
}

void executeAssembly(Interpreter &I, const ir::Node &Asm) {
  Registers Held(I);
  const ptx::Program &Text = I.R.Code.programOf(Asm.Text);
  const bool Multiplies =
      Text.Code.size() == 1 && Text.Code[0].Does == Op::WarpMultiply;
  SmallVector<Value, 8> Outputs;
  for (const ir::Node *Each : Asm.Operands) {
    const ir::Type &Of = *Each->Of->withoutReference();
    const ir::Node &Given = *(*Each)[0];
    const bool IsOutput = Outputs.size() < size_t(Asm.Number);
    if (!IsOutput && Given.Is != ir::Op::Load) {
      Held.Arguments.push_back(registerOf(I.Values.evaluate(Given), Of));
      continue;
    }
    const Value Address = I.Values.evaluate(IsOutput ? Given : *Given[0]);
    if (IsOutput)
      Outputs.push_back(Address);
    if (IsOutput && !Each->Text.starts_with("+")) {
      Held.Arguments.emplace_back();
      continue;
    }
    const Value Loaded = IsOutput
                             ? I.Things.peek(Address, Of)
                             : I.Traced.load(Address, Slot::of(Given), Given);
    Held.Arguments.push_back(registerOf(Loaded, Of));
    // Only a product is sure to add to the registers that it is given.
    if (Multiplies)
      Held.Arguments.back()->Tainted =
          eitherTaint(ofUnsetLocals(I.R.Log, Loaded.Tainted),
                      I.Traced.taintUnset(Address, Of, Asm));
  }
  run(I, Text, Held, Asm);
  for (const auto [Index, Address] : llvm::enumerate(Outputs)) {
    const ir::Type &Of = *Asm[Index]->Of->withoutReference();
    I.Traced.initialize(Address, Of, valueAs(I, Held.Arguments[Index], Of),
                        Asm);
  }
}

Value callScript(Interpreter &I, const CallSite &Call) {
  const models::DeviceBuiltin &Does = Call.Callee->description().OnDevice;
  Registers Held(I);
  Held.Arguments.emplace_back();
  for (const Argument &Each : Call.Arguments) {
    const bool IsTag = Each.Of->Group || (Each.Of->Is == ir::Type::Record &&
                                          Each.Of->layout().Fields.empty());
    if (!IsTag)
      Held.Arguments.push_back(Call.operand(Each));
  }
  Held.Named[ptx::LastArgument] = Held.Arguments.back();
  Held.Named[ptx::TemplateNumber] = Value::known(Does.Number);
  run(I, I.R.Code.programOf(ptx::scriptAt(Does.Script)), Held, Call.At);
  return Call.give(valueAs(I, Held.Arguments.front(), Call.Gives));
}

} // namespace cudatidy::device
