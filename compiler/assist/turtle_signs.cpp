#include "compiler/assist/turtle_signs.h"

namespace pfl::assist {

std::span<const Description> turtle_signs() {
  static const std::vector<Description> signs = {
      {"F", Kind::Symbol, "F(length = step, width)", "Draws a step, which may taper. Given a point, it goes there."},
      {"G", Kind::Symbol, "G(length = step)", "Draws a step. It differs from `F` only in polygons."},
      {"f", Kind::Symbol, "f(length = step)", "Steps without drawing."},
      {"+", Kind::Symbol, "+(degrees = angle)", "Turns left."},
      {"-", Kind::Symbol, "-(degrees = angle)", "Turns right."},
      {"^", Kind::Symbol, "^(degrees = angle)", "Pitches up."},
      {"&", Kind::Symbol, "&(degrees = angle)", "Pitches down."},
      {"\\", Kind::Symbol, "\\(degrees = angle)", "Rolls left."},
      {"/", Kind::Symbol, "/(degrees = angle)", "Rolls right."},
      {"|", Kind::Symbol, "|", "Turns round."},
      {"$", Kind::Symbol, "$(heading, up)", "Turns to a heading. Without one, it rolls until its left is level."},
      {"[", Kind::Symbol, "[", "Starts a branch: saves the turtle's state."},
      {"]", Kind::Symbol, "]", "Ends a branch: restores the turtle's state."},
      {"!", Kind::Symbol, "!(width)", "Sets the diameter, or narrows it to 0.7 of itself."},
      {"'", Kind::Symbol, "'(material)", "Takes a material, a colour or a class, or the next of `materials`."},
      {"{", Kind::Symbol, "{", "Opens a polygon."},
      {".", Kind::Symbol, ".", "Marks a corner of the open polygon."},
      {"}", Kind::Symbol, "}", "Closes the polygon."},
      {"~", Kind::Symbol, "~(shape, scale)", "Places a shape or an asset."},
      {"%", Kind::Symbol, "%", "Cuts off the rest of the branch."},
  };
  return signs;
}

}  // namespace pfl::assist
