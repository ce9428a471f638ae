#include "runtime/surface/survey.h"
