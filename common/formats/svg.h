/// @file
/// The pieces that charts are drawn from. Lengths are in pixels, from the top left corner.
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace cudalab::svg {

/// They differ in lightness too, for readers who cannot tell some hues apart.
constexpr std::array<std::string_view, 6> kColours = {"#0b5fa5", "#d9730d", "#1a7f5a",
                                                      "#a83279", "#555555", "#8a6d00"};

/// A whole file, on white. `title` is what a screen reader says.
std::string document(double width, double height, std::string_view title, std::string_view shapes);
/// `words` may be a user's. `attributes` is markup.
std::string text(double x, double y, std::string_view words, std::string_view attributes = "");
std::string line(double x1, double y1, double x2, double y2, std::string_view colour);
std::string box(double x, double y, double width, double height, std::string_view colour);

enum class Shape { kSquare, kRound };
/// Centred on (x, y).
std::string marker(double x, double y, std::string_view colour, Shape shape);

/// A row of coloured markers, each with its meaning.
class Key {
 public:
  Key(double x, double y) : x_(x), y_(y) {}

  /// The next one. It is empty if `name` is.
  std::string entry(std::string_view name, std::string_view colour, Shape shape = Shape::kSquare);

 private:
  double x_;
  double y_;
};

}  // namespace cudalab::svg
