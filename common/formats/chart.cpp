#include "common/formats/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/formats/svg.h"

namespace cudalab {
namespace {

constexpr double kWidth = 760;
constexpr double kHeight = 420;
constexpr double kLeft = 90;
constexpr double kRight = kWidth - 30;
constexpr double kTop = 65;
constexpr double kBottom = kHeight - 55;
constexpr std::string_view kGridColour = "#ddd";
constexpr std::string_view kBandColour = "#fde6c8";

// Maps the range of one coordinate of all lines onto the pixels from `start` to `end`.
class Axis {
 public:
  Axis(const Chart& chart, std::vector<double> Chart::Line::* coordinate, double start, double end)
      : start_(start), end_(end) {
    for (const Chart::Line& line : chart.lines) {
      for (const double value : line.*coordinate) {
        if (!std::isfinite(value)) continue;
        low_ = std::min(low_, value);
        high_ = std::max(high_, value);
      }
    }
    if (low_ > high_) low_ = high_ = 0;
    // Ticks on a narrower range would all read the same.
    const double size = std::max(std::abs(low_), std::abs(high_));
    if (high_ - low_ > 1e-6 * size) return;
    const double margin = size > 0 ? 1e-3 * size : 1;
    low_ -= margin;
    high_ += margin;
  }

  double pixel(double value) const {
    return start_ + (end_ - start_) * std::clamp((value - low_) / (high_ - low_), 0.0, 1.0);
  }

  // Round numbers, 1, 2 or 5 times a power of ten apart.
  std::vector<double> ticks() const {
    constexpr int kMost = 8;
    const double least = (high_ - low_) / kMost;
    const double power = std::pow(10, std::floor(std::log10(least)));
    double step = power;
    for (const int factor : {2, 5, 10}) step = step < least ? factor * power : step;
    std::vector<double> ticks;
    for (auto i = std::llround(std::ceil(low_ / step)); static_cast<double>(i) * step <= high_;
         ++i) {
      ticks.push_back(static_cast<double>(i) * step);
    }
    return ticks;
  }

 private:
  double start_;
  double end_;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
};

std::string grid(const Axis& x, const Axis& y) {
  std::string shapes;
  for (const double tick : x.ticks()) {
    shapes += svg::line(x.pixel(tick), kTop, x.pixel(tick), kBottom, kGridColour);
    shapes +=
        svg::text(x.pixel(tick), kBottom + 18, fmt::format("{:.8g}", tick), "text-anchor='middle'");
  }
  for (const double tick : y.ticks()) {
    shapes += svg::line(kLeft, y.pixel(tick), kRight, y.pixel(tick), kGridColour);
    shapes +=
        svg::text(kLeft - 6, y.pixel(tick) + 4, fmt::format("{:.8g}", tick), "text-anchor='end'");
  }
  return shapes;
}

std::string curve(const Chart::Line& line, const Axis& x, const Axis& y, std::string_view colour) {
  std::string points;
  for (std::size_t i = 0; i < std::min(line.xs.size(), line.ys.size()); ++i) {
    if (!std::isfinite(line.xs[i]) || !std::isfinite(line.ys[i])) continue;
    points += fmt::format("{:.1f},{:.1f} ", x.pixel(line.xs[i]), y.pixel(line.ys[i]));
  }
  return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-width='1.8'/>\n", points,
                     colour);
}

}  // namespace

std::string as_svg(const Chart& chart) {
  const Axis x(chart, &Chart::Line::xs, kLeft, kRight);
  const Axis y(chart, &Chart::Line::ys, kBottom, kTop);
  std::string shapes;
  for (const auto& [from, to] : chart.bands) {
    shapes +=
        svg::box(x.pixel(from), kTop, x.pixel(to) - x.pixel(from), kBottom - kTop, kBandColour);
  }
  shapes += grid(x, y);
  svg::Key key(kLeft, kTop - 14);
  for (std::size_t i = 0; i < chart.lines.size(); ++i) {
    const std::string_view colour = svg::kColours.at(i % svg::kColours.size());
    shapes += curve(chart.lines[i], x, y, colour) + key.entry(chart.lines[i].name, colour);
  }
  shapes += key.entry(chart.band_label, kBandColour);
  shapes += svg::text(kLeft, 26, chart.title, "font-size='15' font-weight='bold'");
  shapes += svg::text((kLeft + kRight) / 2, kHeight - 14, chart.x_label, "text-anchor='middle'");
  shapes += svg::text(-(kTop + kBottom) / 2, 18, chart.y_label,
                      "text-anchor='middle' transform='rotate(-90)'");
  return svg::document(kWidth, kHeight, chart.title, shapes);
}

}  // namespace cudalab
