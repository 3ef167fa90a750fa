/// @file
/// Turns `.loc` and `.file` directives into a module's locations.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "common/emulator/ptx/lexer.h"
#include "common/emulator/ptx/syntax.h"

namespace cudalab::emu::ptx {

class LocationTable {
 public:
  explicit LocationTable(Lexer& lexer) : lexer_(lexer) {}

  /// Takes what follows `.loc`, and returns the location's index.
  int parse_loc();
  /// Takes what follows `.file`.
  void parse_file();
  /// To be called last, since files are named after their uses.
  std::vector<Location> finish();

 private:
  using Position = std::tuple<int, int, int>;  ///< File, line and column.
  using Entry = std::tuple<int, int, int>;     ///< File, line and the index of the call.

  int parse_number();
  Position parse_position();
  int intern(const Position& position, int inlined_at);

  Lexer& lexer_;
  std::map<int, std::string> files_;
  std::map<Entry, int> indices_;
  /// `inlined_at` gives only a position, and means the latest `.loc` that had it.
  std::map<Position, int> latest_;
};

}  // namespace cudalab::emu::ptx
