// Elementary functions that give the same bits on every platform, to within one unit in the last place.
// They use only the operations that IEEE 754 rounds exactly. Angles are in degrees.
#pragma once

namespace pfl::portable {

double sin(double degrees);
double cos(double degrees);
double tan(double degrees);
double asin(double x);
double acos(double x);
double atan2(double y, double x);
double exp(double x);
double log(double x);
double log(double x, double base);
double pow(double base, double exponent);

double srgb_to_linear(double encoded);
double linear_to_srgb(double linear);

}  // namespace pfl::portable
