// Reports a size in bytes that does not fit its buffer.

#include "analysis/syntax/Sizes.h"
#include "checks/HostWords.h"

namespace cudatidy {
namespace {

using Fault = host::SizeError::Fault;

std::string wordMissing(StringRef Callee, StringRef Buffer, StringRef Element) {
  return formatv("{0} is given the number of elements of {1} where it needs "
                 "bytes; a 'sizeof({2})' is missing",
                 Callee, Buffer, Element);
}

class BufferSizeCheck : public CudaCheck {
public:
  using CudaCheck::CudaCheck;

private:
  void examine(Analysis &Unit) override {
    const PrintingPolicy &Policy = Unit.program().context().getPrintingPolicy();
    llvm::DenseSet<const Stmt *> Explained;
    // The engine can name the buffer of a copy that lacks its `sizeof`.
    llvm::DenseSet<const Stmt *> Named;
    for (const host::SizeError &Found : Unit.hostFacts().SizeErrors)
      if (Found.Is == Fault::MissingSizeof)
        Named.insert(syntaxOf(Found.Used->Node));
    for (const WrongSizeof &Found : wrongSizeofs(Unit.program())) {
      if (Named.contains(Found.Call))
        continue;
      Explained.insert(Found.Call);
      if (!Found.Sizeof) {
        report(
            Finding(placeOf(Found.Call),
                    wordMissing(calleeIn(Found.Call), "a buffer",
                                Found.Element.getUnqualifiedType().getAsString(
                                    Policy))));
        continue;
      }
      const QualType Measured = Found.Sizeof->getTypeOfArgument();
      const bool IsOfPointer =
          Measured->isPointerType() && !Found.Element->isPointerType();
      report(
          Finding(
              placeOf(Found.Call),
              formatv("{0} is given the size of {1}'{2}' for a buffer of '{3}'",
                      calleeIn(Found.Call), IsOfPointer ? "the pointer " : "",
                      Measured.getUnqualifiedType().getAsString(Policy),
                      Found.Element.getUnqualifiedType().getAsString(Policy)))
              .note(Found.Sizeof->getBeginLoc(),
                    formatv("this is {0} bytes, and an element has {1}",
                            Found.MeasuredBytes, Found.ElementBytes))
              .causedBy(Unit.program().writtenAt(Found.Sizeof->getBeginLoc()))
              // Too many bytes harm only some calls, and as many harm none.
              .rated(Found.MeasuredBytes < Found.ElementBytes ? Severity::High
                     : Found.MeasuredBytes > Found.ElementBytes
                         ? Severity::Medium
                         : Severity::Low));
    }
    for (const WrongDataType &Found : wrongDataTypes(Unit.program())) {
      Explained.insert(Found.Call);
      report(
          Finding(
              placeOf(Found.Call),
              formatv(
                  "{0} is told of elements of {1} bytes for a buffer of '{2}'",
                  calleeIn(Found.Call), Found.ToldBytes,
                  Found.Element.getUnqualifiedType().getAsString(Policy)))
              .note(Found.Told->getBeginLoc(),
                    formatv("this names the type, and an element has {0} bytes",
                            Found.ElementBytes)));
    }
    for (const host::SizeError &Found : Unit.hostFacts().SizeErrors) {
      const Site *Made = Found.What.Made;
      if (Explained.contains(syntaxOf(Found.Used->Node)) ||
          (Made && Explained.contains(syntaxOf(Made->Node))))
        continue;
      const Site *Shown = Made ? Found.Used->seenWith(Made) : Found.Used;
      Finding Result(Shown, word(Found));
      noteInner(Result, Found.Used, Shown, "the call is here");
      if (Made != Found.Used)
        noteOrigin(Result, Found.What);
      // A buffer that is too small for one call is too small for the next.
      if (Made && (Made == Found.Used || Found.Is == Fault::TooLarge))
        Result.causedBy(
            Unit.program().writtenAt(Made->seenWith(Found.Used)->place()));
      report(Result);
    }
  }

  static std::string word(const host::SizeError &Found) {
    const std::string Callee = calleeIn(Found.Used->Node);
    const std::string What = describe(Found.What);
    if (Found.Is == Fault::MissingSizeof)
      return wordMissing(Callee, What, Found.Element->spelling());
    if (Found.Needed && Found.Available)
      return formatv("{0} reaches {1} bytes into {2}, which has only {3}",
                     Callee, *Found.Needed, What, *Found.Available);
    return formatv("{0} reaches past the end of {1}", Callee, What);
  }
};

} // namespace

DEFINE_CHECK(BufferSize)

} // namespace cudatidy
