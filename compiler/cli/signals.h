// Ctrl-C, the time limit and other signals. None may end the program other than with an exit status.
#pragma once

#include "runtime/base/limits.h"

namespace pfl::cli {

/// A run that is asked to stop says where it was. If it has not stopped a second later, because LLVM or another library
/// is at work, the process ends without that. The budget must live as long as the process.
void handle_signals(Budget& budget);

/// From here on only the run itself stops, so that a set of files is never left half replaced.
void protect_saving();
/// For a command that stays: Ctrl-C only asks the budget's run to stop.
void handle_interrupts(Budget& budget);
/// After `handle_signals`: Ctrl-C and SIGTERM end the process at once and without a word, unless it is saving. No
/// signal stays blocked.
void quit_when_cancelled();

}  // namespace pfl::cli
