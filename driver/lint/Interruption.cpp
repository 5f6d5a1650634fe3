#include "driver/lint/Interruption.h"
#include <csignal>
#include <initializer_list>

namespace cudatidy::lint {

static volatile std::sig_atomic_t Interrupted = 0;

static void onSignal(int) { Interrupted = 1; }

/// A signal that is ignored, as under `nohup`, stays so.
static void replaceHandler(void (*Old)(int), void (*New)(int)) {
  for (const int Signal : {SIGINT, SIGTERM, SIGHUP})
    if (struct sigaction Action{};
        sigaction(Signal, nullptr, &Action) == 0 && Action.sa_handler == Old)
      std::signal(Signal, New);
}

InterruptionGuard::InterruptionGuard() { replaceHandler(SIG_DFL, onSignal); }

void InterruptionGuard::release() { replaceHandler(onSignal, SIG_DFL); }

bool isInterrupted() { return Interrupted; }

} // namespace cudatidy::lint
