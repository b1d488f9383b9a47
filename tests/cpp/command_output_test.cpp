// The files that the `fsm` command writes, and those that it must leave alone.
#ifndef _WIN32

#include <fmt/format.h>

#include <csignal>
#include <string>
#include <vector>

#include "command.hpp"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class CommandOutput : public harness::Command {
 protected:
  void SetUp() override {
    Command::SetUp();
    write("push.txt", "fire push\n");
    ASSERT_EQ(shell("fsm run door.scxml push.txt --trace pushed").status, 0);
    ASSERT_EQ(shell("fsm run door.scxml --trace idle").status, 0);
    // Graphviz is judged elsewhere. This one begins as it does, and says where its input is.
    write("dot", R"sh(#!/bin/sh
      printf '<?xml version="1.0"?>\n<!-- Title: chart Pages: 1 -->\n<svg><!-- %s --></svg>\n' \
        "$(readlink /proc/self/fd/0)")sh");
    ASSERT_EQ(shell("mkdir bin && mv dot bin && chmod +x bin/dot").status, 0);
  }

  [[nodiscard]] Result with_dot(const std::string& line) const {
    return shell("PATH=$PWD/bin:$PATH; " + line);
  }

  /// Each takes the name of its output next.
  const std::vector<std::string> writers{
      "fsm run door.scxml push.txt --trace ", "fsm view pushed -o ",
      "fsm draw door.scxml -f mermaid -o ", "fsm draw door.scxml -f dot -o ",
      "fsm draw door.scxml -f svg -o "};
};

TEST_F(CommandOutput, NeverReplacesAUsersFile) {
  write("index.html", "<!DOCTYPE html>\n<title>My game</title>");
  write("logo.svg", "<?xml version=\"1.0\"?>\n<svg/>");
  for (const std::string name : {"door.scxml", "push.txt", "index.html", "logo.svg"}) {
    const std::string before = read(name);
    for (const std::string& writer : writers) {
      const Result result = with_dot(writer + name);
      EXPECT_THAT(result.err, AllOf(StartsWith(name + ": "), HasSubstr("not replaced"))) << writer;
      EXPECT_EQ(result.out, "");
      EXPECT_EQ(result.status, 1);
      EXPECT_EQ(read(name), before);
    }
  }
}

TEST_F(CommandOutput, ReplacesOnlyItsOwnKind) {
  for (const std::string& first : writers) {
    for (const std::string& second : writers) {
      ASSERT_EQ(with_dot(": >made && " + first + "made && echo stale >>made").status, 0) << first;
      EXPECT_EQ(with_dot(second + "made").status, first == second ? 0 : 1) << first << second;
      EXPECT_EQ(read("made").ends_with("stale\n"), first != second) << first << second;
    }
  }
}

TEST_F(CommandOutput, KeepsTheOldFileIfAWriteFails) {
  ASSERT_EQ(with_dot("fsm view idle -o page").status, 0);
  const std::string page = read("page");
  const std::string trace = read("idle");
  const std::string files = shell("ls -A").out;
  for (const std::string line : {"ulimit -f 8; fsm view pushed -o page",
                                 "ulimit -f 1; fsm run door.scxml push.txt --trace idle"}) {
    const Result result = with_dot("trap '' XFSZ; " + line);
    EXPECT_THAT(result.err, HasSubstr(": cannot write the file: "));
    EXPECT_EQ(result.status, 1);
  }
  EXPECT_EQ(read("page"), page);
  EXPECT_EQ(read("idle"), trace);
  EXPECT_EQ(shell("ls -A").out, files);
}

TEST_F(CommandOutput, FindsABadPathBeforeTheRun) {
  for (const std::string path : {"absent/t", "bin"}) {
    const Result result = shell("fsm run door.scxml push.txt --trace " + path);
    EXPECT_THAT(result.err, StartsWith(path + ": cannot write"));
    EXPECT_EQ(result.out, "");
  }
}

TEST_F(CommandOutput, KeepsLinksPermissionsAndPipes) {
  EXPECT_EQ(shell("chmod 640 idle && ln -s ../idle bin/link && fsm run door.scxml push.txt "
                  "--trace bin/link >/dev/null && test -L bin/link && ls -l idle | cut -c1-10")
                .out,
            "-rw-r-----\n");
  EXPECT_EQ(read("idle"), read("pushed"));
  EXPECT_THAT(shell("mkfifo pipe; fsm draw door.scxml -o pipe & cat pipe; test -p pipe").out,
              StartsWith("stateDiagram-v2"));
}

TEST_F(CommandOutput, TracesWhatRanBeforeASignal) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    // In the foreground, since a shell has its background jobs ignore Ctrl-C.
    write("run.sh", fmt::format(R"(rm -f ask answer; mkfifo ask answer; cp idle t
      (exec 3>ask 4<answer; read a <&4; echo 'fire push' >&3; read a <&4; kill -{} $$; cat <&4) &
      exec fsm run door.scxml --trace t <ask >answer)",
                                number));
    const auto inherited = std::signal(number, SIG_DFL);
    EXPECT_EQ(shell("sh run.sh; echo $?").out, fmt::format("{}\n", 128 + number));
    std::signal(number, inherited);
    EXPECT_EQ(read("t"), read("pushed")) << number;
  }
}

TEST_F(CommandOutput, TracesWhatRanBeforeItsPipeClosed) {
  const Result result = shell(R"(mkfifo ask answer; fsm run door.scxml --trace idle <ask >answer &
    exec 3>ask 4<answer; read first <&4; exec 4<&-; echo 'fire push' >&3; wait $!)");
  EXPECT_THAT(result.err, HasSubstr("cannot write to standard output"));
  EXPECT_EQ(result.status, 1);
  std::string expected = read("pushed");
  expected.insert(expected.rfind("</trace>"),
                  "  <failure time=\"0\" message=\"&#60;stdin>:1: cannot write to standard "
                  "output\" />\n");
  EXPECT_EQ(read("idle"), expected);
}

#ifdef __linux__
TEST_F(CommandOutput, UsesTheUsersTemporaryFolderAndLeavesNothingThere) {
  EXPECT_THAT(with_dot("mkdir mine; TMPDIR=$PWD/mine fsm draw door.scxml -f svg").out,
              HasSubstr("/mine/"));
  EXPECT_EQ(shell("ls -A mine").out, "");
}
#endif

}  // namespace

#endif
