// Code in the docs is quoted from files that the tests run. The line before each block names the
// file, from the repository root: <!-- from: examples/cpp/door.cpp -->
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace {

using Lines = std::vector<std::string>;
using std::filesystem::path;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr std::array quoted_languages{"c", "cpp", "c++", "xml", "python", "py", "csharp", "cs"};
constexpr std::array tested_folders{"examples/", "tests/", "bindings/"};

Lines lines_of(std::istream&& text) {
  Lines lines;
  for (std::string line; std::getline(text, line);) {
    lines.push_back(line.erase(line.find_last_not_of(" \r") + 1));
  }
  return lines;
}

std::string_view unindented(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

Lines without_common_indentation(std::span<const std::string> lines) {
  std::size_t common = std::string::npos;
  for (const auto& line : lines) common = std::min(common, line.find_first_not_of(' '));
  Lines result;
  for (const auto& line : lines) result.push_back(line.empty() ? line : line.substr(common));
  return result;
}

bool occurs_in(std::span<const std::string> block, std::span<const std::string> source) {
  const Lines wanted = without_common_indentation(block);
  for (; source.size() >= block.size(); source = source.subspan(1)) {
    if (without_common_indentation(source.first(block.size())) == wanted) return true;
  }
  return false;
}

/// Empty if the block is a true quotation of the file that `marker` names.
std::string fault_of(std::string_view marker, std::span<const std::string> block) {
  constexpr std::string_view opening = "<!-- from: ";
  constexpr std::string_view closing = " -->";
  if (!marker.starts_with(opening) || !marker.ends_with(closing)) {
    return "the line before a code block must be <!-- from: path/to/file -->";
  }
  const std::string file(
      marker.substr(opening.size(), marker.size() - opening.size() - closing.size()));
  if (std::none_of(tested_folders.begin(), tested_folders.end(),
                   [&](const char* folder) { return file.starts_with(folder); })) {
    return file + " is not among the files that the tests run";
  }
  const path source = path(FSM_SOURCE_DIR) / file;
  if (!is_regular_file(source)) return file + " does not exist";
  if (!occurs_in(block, lines_of(std::ifstream(source)))) return "the code is not in " + file;
  return {};
}

Lines faults_of_page(std::istream&& markdown) {
  const Lines page = lines_of(std::move(markdown));
  const auto is_fence = [](std::string_view line) { return unindented(line).starts_with("```"); };
  Lines faults;
  auto opening = std::find_if(page.begin(), page.end(), is_fence);
  while (opening != page.end()) {
    const auto line = opening - page.begin() + 1;
    const auto closing = std::find_if(opening + 1, page.end(), is_fence);
    if (closing == page.end()) {
      faults.push_back(fmt::format("line {}: the code block never ends", line));
      break;
    }
    const std::string_view language = unindented(unindented(*opening).substr(3));
    const std::string_view marker = line == 1 ? "" : unindented(opening[-1]);
    if (marker.starts_with("<!-- from") ||
        std::count(quoted_languages.begin(), quoted_languages.end(), language) != 0) {
      const std::string fault = fault_of(marker, {opening + 1, closing});
      if (!fault.empty()) faults.push_back(fmt::format("line {}: {}", line, fault));
    }
    opening = std::find_if(closing + 1, page.end(), is_fence);
  }
  return faults;
}

TEST(Docs, QuoteTheirCodeFromTestedFiles) {
  const path root = FSM_SOURCE_DIR;
  std::vector<path> pages{root / "README.md"};
  for (const path& file : std::filesystem::recursive_directory_iterator(root / "docs")) {
    if (file.extension() == ".md") pages.push_back(file);
  }
  for (const path& page : pages) {
    EXPECT_TRUE(is_regular_file(page)) << page;
    EXPECT_THAT(faults_of_page(std::ifstream(page)), IsEmpty()) << page;
  }
}

Lines faults_of_quoting(std::string_view file, std::string_view code) {
  return faults_of_page(
      std::istringstream(fmt::format("<!-- from: {} -->\n```c\n{}\n```\n", file, code)));
}

TEST(CodeBlockCheck, IgnoresOnlyCommonIndentation) {
  const char* file = "tests/install/consumer.c";
  EXPECT_THAT(faults_of_quoting(file, "fsm_machine door;\nfsm_create(0, &door);"), IsEmpty());
  EXPECT_THAT(faults_of_quoting(file, "fsm_machine door;\n  fsm_create(0, &door);"),
              ElementsAre(HasSubstr("is not in")));
  EXPECT_THAT(faults_of_quoting(file, "fsm_machine gate;"), ElementsAre(HasSubstr("is not in")));
}

TEST(CodeBlockCheck, ComparesOutputThatNamesItsFile) {
  EXPECT_THAT(faults_of_page(std::istringstream(
                  "<!-- from: examples/cpp/tutorial.expected -->\n```text\nWho goes?\n```\n")),
              ElementsAre(HasSubstr("is not in")));
}

TEST(CodeBlockCheck, WantsATestedFile) {
  EXPECT_THAT(faults_of_page(std::istringstream("```sh\nls\n```\n```cpp\nint x;\n```\n")),
              ElementsAre(HasSubstr("line 4: the line before")));
  EXPECT_THAT(faults_of_quoting("tests/none.c", "x"), ElementsAre(HasSubstr("does not exist")));
  EXPECT_THAT(faults_of_quoting("LICENSE", "MIT License"), ElementsAre(HasSubstr("not among")));
}

}  // namespace
