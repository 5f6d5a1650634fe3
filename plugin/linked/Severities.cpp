// Looks up the details of a finding that is already in the form of LSP.

#include "plugin/linked/Severities.h"
#include "checks/Details.h"
#include "driver/nvcc/Tree.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cudatidy {

static std::string pathOf(StringRef Uri) {
  Uri.consume_front("file://");
  std::string Path;
  while (Uri.contains('%')) {
    const auto [Plain, Rest] = Uri.split('%');
    Path += Plain.str() + fromHex(Rest.take_front(2));
    Uri = Rest.substr(2);
  }
  return nvcc::realPath(Path + Uri.str());
}

void applySeverity(json::Object &Diagnostic, StringRef Uri) {
  constexpr int AsError = 1, AsWarning = 2, AsInformation = 3;
  // `WarningsAsErrors` has the last word.
  if (Diagnostic.getInteger("severity") != AsWarning)
    return;
  const json::Object *Place = &Diagnostic;
  if (const json::Array *Notes = Diagnostic.getArray("relatedInformation"))
    for (const json::Value &Note : *Notes)
      if (Note.getAsObject()
              ->getString("message")
              .value_or("")
              .contains_insensitive(InHeaderNote))
        Place = Note.getAsObject()->getObject("location");
  const int64_t Line = Place->getObject("range")
                           ->getObject("start")
                           ->getInteger("line")
                           .value_or(0);
  const Severity Level = recall({Diagnostic.getString("code").value_or(""),
                                 pathOf(Place->getString("uri").value_or(Uri)),
                                 static_cast<unsigned>(Line + 1),
                                 Diagnostic.getString("message").value_or("")})
                             .Level;
  Diagnostic["severity"] = Level == Severity::High     ? AsError
                           : Level == Severity::Medium ? AsWarning
                                                       : AsInformation;
}

} // namespace cudatidy
