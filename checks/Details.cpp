#include "checks/Details.h"
#include "llvm/ADT/STLExtras.h"
#include <map>
#include <mutex>

namespace cudatidy {

using Place = std::tuple<std::string, std::string, unsigned>;

static std::mutex Guard;
/// By place, and then by message.
static std::map<Place, std::map<std::string, Details>> Remembered;

void remember(const FindingKey &Key, Details Said) {
  const std::scoped_lock Lock(Guard);
  Remembered[Place(Key.Check, Key.File, Key.Line)][Key.Message.str()] =
      std::move(Said);
}

Details recall(const FindingKey &Key) {
  const std::scoped_lock Lock(Guard);
  if (const auto There = Remembered.find(Place(Key.Check, Key.File, Key.Line));
      There != Remembered.end())
    for (const auto &[Message, Said] : llvm::reverse(There->second))
      if (Key.Message.contains_insensitive(Message))
        return Said;
  return {usualSeverityOf(Key.Check)};
}

} // namespace cudatidy
