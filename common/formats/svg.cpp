#include "common/formats/svg.h"

#include <fmt/core.h>

#include <utility>

#include "common/formats/text.h"

namespace cudalab::svg {

std::string document(double width, double height, std::string_view title, std::string_view shapes) {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "role='img' font-family='Helvetica, Arial, sans-serif' font-size='13' fill='#1a1a1a'>\n"
      "<title>{2}</title>\n{3}{4}</svg>\n",
      width, height, without_markup(title), box(0, 0, width, height, "#fff"), shapes);
}

std::string text(double x, double y, std::string_view words, std::string_view attributes) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes,
                     without_markup(words));
}

std::string line(double x1, double y1, double x2, double y2, std::string_view colour) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' stroke='{}'/>\n", x1, y1, x2, y2,
                     colour);
}

std::string box(double x, double y, double width, double height, std::string_view colour) {
  return fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' fill='{}'/>\n", x,
                     y, width, height, colour);
}

std::string marker(double x, double y, std::string_view colour, Shape shape) {
  return fmt::format("<rect x='{:.1f}' y='{:.1f}' width='10' height='10' rx='{}' fill='{}'/>\n",
                     x - 5, y - 5, shape == Shape::kRound ? 5 : 0, colour);
}

std::string Key::entry(std::string_view name, std::string_view colour, Shape shape) {
  constexpr double kLetterWidth = 6.6;
  if (name.empty()) return {};
  const double x = std::exchange(x_, x_ + 34 + kLetterWidth * static_cast<double>(name.size()));
  return marker(x + 6, y_ - 4, colour, shape) + text(x + 17, y_, name);
}

}  // namespace cudalab::svg
