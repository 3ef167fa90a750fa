#include "common/emulator/ptx/locations.h"

#include <climits>

#include "common/emulator/ptx/constants.h"

namespace cudalab::emu::ptx {

int LocationTable::parse_loc() {
  const Position position = parse_position();
  int inlined_at = -1;
  while (lexer_.accept(",")) {
    if (lexer_.accept("function_name")) {
      lexer_.take();
      parse_offset(lexer_);
    } else {
      lexer_.expect("inlined_at");
      const Position call = parse_position();
      const auto known = latest_.find(call);
      inlined_at = known != latest_.end() ? known->second : intern(call, -1);
    }
  }
  return latest_[position] = intern(position, inlined_at);
}

void LocationTable::parse_file() {
  const int number = parse_number();
  files_[number] = lexer_.string();
  // A time stamp and a size may follow.
  while (lexer_.accept(",")) parse_count(lexer_, UINT64_MAX);
}

std::vector<Location> LocationTable::finish() {
  std::vector<Location> locations(indices_.size());
  for (const auto& [entry, index] : indices_) {
    const auto [file, line, inlined_at] = entry;
    const std::string& path = files_[file];
    lexer_.charge(path.size());
    locations[index] = {path, line, inlined_at};
  }
  return locations;
}

int LocationTable::parse_number() {
  return static_cast<int>(parse_count(lexer_, INT_MAX));
}

LocationTable::Position LocationTable::parse_position() {
  const int file = parse_number();
  const int line = parse_number();
  return {file, line, parse_number()};
}

int LocationTable::intern(const Position& position, int inlined_at) {
  const Entry entry{std::get<0>(position), std::get<1>(position), inlined_at};
  return indices_.try_emplace(entry, static_cast<int>(indices_.size())).first->second;
}

}  // namespace cudalab::emu::ptx
