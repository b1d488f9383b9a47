// What chart files can say, and the forms in which they load.
#include <gmock/gmock.h>
#include <fsm/fsm.hpp>
#include <fsm/inspect.hpp>

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;
using testing::StartsWith;

/// `body` starts on line 2.
std::string scxml(const std::string& body) {
  return "<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:fsm='urn:libfsm'>\n" + body +
         "</scxml>";
}

std::string on_entry(const std::string& actions) {
  return scxml("<data id='x'/><state id='A'><onentry>" + actions + "</onentry></state>");
}

std::string with_transition(const std::string& attributes) {
  return scxml("<data id='health'/><state id='Idle'><transition " + attributes + "/></state>");
}

fsm::FSMSystem started(const std::string& file) {
  fsm::FSMSystem machine(fsm::Chart::parse(file));
  machine.start();
  return machine;
}

std::vector<std::string> errors_of(const std::string& file) {
  std::vector<std::string> lines;
  try {
    (void)fsm::Chart::parse(file, "f");
  } catch (const fsm::ChartError& error) {
    for (const fsm::Diagnostic& found : error.diagnostics()) lines.push_back(found.to_string());
  }
  return lines;
}

/// Each file has just one error, on this line.
void expect_refusals(int line, const std::vector<std::pair<std::string, std::string>>& cases) {
  const std::string place = "f:" + std::to_string(line) + ": ";
  for (const auto& [file, cause] : cases) {
    EXPECT_THAT(errors_of(file), ElementsAre(AllOf(StartsWith(place), HasSubstr(cause)))) << file;
  }
}

std::string repeated(const std::string& text, std::size_t count) {
  std::string result;
  for (std::size_t i = 0; i < count; ++i) result += text;
  return result;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + std::u16string(text)) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

TEST(ChartFile, LoadsAsEditorsSaveIt) {
  const std::string clean = scxml(R"(<state id='Idle'>
    <transition event='fsm.update' fsm:after='2s' target='Tür'/>
    </state><state id='Tür'/>)");
  const std::string qt = "xmlns:qt='http://www.qt.io/2015/02/scxml-ext' qt:editorversion='8'";
  const std::vector<std::string> files{
      clean,
      "\xEF\xBB\xBF" + replaced(clean, "\n", "\r\n"),
      "<?xml version='1.0' encoding='ISO-8859-1'?>" + replaced(clean, "ü", "\xFC"),
      "<?xml version='1.0' encoding='utf-16'?>" + clean,
      "\n<!DOCTYPE scxml><!--" + std::string(100'000, 'x') + "-->" + clean + "<!-- end -->\n",
      replaced(replaced(clean, "xmlns:fsm", "xmlns:game"), "fsm:after", "game:after"),
      replaced(replaced(replaced(clean, "<", "<sc:"), "<sc:/", "</sc:"), "xmlns=", "xmlns:sc="),
      "<scxml>" + clean.substr(clean.find('\n')),
      replaced(replaced(clean, "'2s'", "' 2000 ms '"), "'Tür'", "' T&#252;r '"),
      replaced(replaced(clean, "<state id='Idle'>", "<state " + qt + " id='Idle'><qt:box id='b'/>"),
               "target='Tür'/>", "target='Tür'><qt:editorinfo movePoint='1;2'/></transition>"),
      utf16(u"<scxml><state id='Idle'><transition event='fsm.update' fsm:after='2s' target='Tür'/>"
            u"</state><state id='Tür'/></scxml>",
            false),
      utf16(
          u"<?xml version='1.0' encoding='UTF-16'?>\r\n<scxml><state id='Idle'><transition\r\n"
          u"event='fsm.update' fsm:after='2s' target='Tür'/></state><state id='Tür'/></scxml>\r\n",
          true),
      replaced(replaced(replaced(clean, " ", "\r\n\t"), "=", "\t= "), "'", "\""),
      "\xEF\xBB\xBF<?xml version='1.0'?>\r<?xml-stylesheet href='a.xsl'?>" +
          replaced(clean, "\n", "\r"),
  };
  for (const std::string& file : files) {
    SCOPED_TRACE(file.substr(0, 400));
    fsm::FSMSystem machine = started(file);
    machine.update(1.5);
    EXPECT_EQ(machine.current(), "Idle");
    machine.update(0.5);
    EXPECT_EQ(machine.current(), "Tür");
  }
}

TEST(ChartFile, WarnsOfAnotherVersionAndOfAnEditorsAttribute) {
  const auto warnings_of = [](const std::string& attributes) {
    const std::string file =
        "<scxml initial='B'\n" + attributes + "><state/><state id='B'/></scxml>";
    EXPECT_TRUE(started(file).is_in("B"));
    std::vector<std::string> lines;
    const fsm::Chart chart = fsm::Chart::parse(file, "f");
    for (const fsm::Diagnostic& warning : chart.warnings()) lines.push_back(warning.to_string());
    return lines;
  };
  EXPECT_THAT(warnings_of("version='1.0'"), ElementsAre());
  EXPECT_THAT(warnings_of("version='1'"),
              ElementsAre("f:2: version=\"1\" of <scxml> is read as 1.0"));
  EXPECT_THAT(warnings_of("version='0.9'\nprofile='ecmascript' exmode='lax'"),
              ElementsAre(StartsWith("f:2: version=\"0.9\""),
                          "f:3: the unknown attribute \"profile\" of <scxml> is ignored",
                          HasSubstr("\"exmode\"")));
}

TEST(ChartFile, RefusesANearMissOfAnAttributeOfTheRoot) {
  for (const std::string name :
       {"intial", "Initial", "initialstate", "initialState", "start_initial", "datamodle", "events",
        "evnts", "fsm:event", "fsm:profile", "src"}) {
    EXPECT_THAT(errors_of("<scxml " + name + "='A'><state id='A'/></scxml>"),
                ElementsAre(HasSubstr('"' + name + '"')));
  }
}

TEST(ChartFile, CountsLinesInEveryEncoding) {
  const std::string narrow = "<scxml>\n<!-- ü 体力体力体力 🎮🎮🎮 -->\n<state\nx=''\n/>\n</scxml>";
  const std::u16string wide =
      u"<scxml>\r\n<!-- ü 体力体力体力 🎮🎮🎮 -->\r\n<state\r\nx=''\r\n/></scxml>";
  const std::string cause = "unknown attribute \"x\"";
  expect_refusals(4,
                  {{narrow, cause},
                   {"\xEF\xBB\xBF" + replaced(narrow, "\n", "\r\n"), cause},
                   {replaced(narrow, "\n", "\r"), cause},
                   {utf16(wide, false), cause},
                   {utf16(wide, true), cause},
                   {on_entry("<script>x = 1\r\n<!-- c -->\n<![CDATA[x = <]]></script>"), "\"<\""}});
}

TEST(ChartFile, QuotesTheBadLineOfUtf16AsUtf8) {
  const std::string path = testing::TempDir() + std::to_string(std::random_device()()) + ".scxml";
  std::ofstream(path, std::ios::binary)
      << utf16(u"<scxml>\r\n\r\n<state x='ü体🎮'/>\n</scxml>", true);
  const std::vector<fsm::Problem> problems = fsm::check_file(path);
  std::filesystem::remove(path);
  ASSERT_EQ(problems.size(), 1U);
  EXPECT_EQ(problems[0].source, "<state x='ü体🎮'/>");
}

TEST(ChartFile, DeclaresVariablesAnywhereInDocumentOrder) {
  const fsm::FSMSystem machine = started(scxml(R"(
    <datamodel><data id='a' expr='2' fsm:type='int'/><data id='b' fsm:type='bool'/></datamodel>
    <state><datamodel><data id='c' fsm:type='float'> a * 2 </data></datamodel></state>
    <data id='d' expr='c + 1'/>)"));
  EXPECT_THAT(machine.variables(), ElementsAre("a", "b", "c", "d"));
  EXPECT_EQ(machine.variable_info("a").type, fsm::VariableType::int32);
  EXPECT_EQ(machine.variable_info("b").type, fsm::VariableType::boolean);
  EXPECT_EQ(machine.variable_info("c").type, fsm::VariableType::float32);
  EXPECT_EQ(machine.get("b"), 0);
  EXPECT_EQ(machine.get("d"), 5);
}

TEST(ChartFile, GivesStatesWithoutAnIdOneThatIsFree) {
  EXPECT_THAT(fsm::Chart::parse(scxml("<state/><state id='_state1'/><final/>")).states(),
              ElementsAre("_state2", "_state1", "_final3"));
}

TEST(ChartFile, ReadsTheAttributesOfTransitions) {
  const fsm::Chart chart = fsm::Chart::parse(scxml(R"(
    <transition event='hit' target='B' fsm:any='true' fsm:reenter='true' fsm:force='true'/>
    <state id='A'>
      <transition event='fsm.update' fsm:afterexpr='1 + 2' type='internal' target='B'/>
      <state id='B'/>
    </state>)"));
  const std::vector<fsm::TransitionInfo> all = chart.transitions();
  ASSERT_THAT(all, SizeIs(2));
  EXPECT_TRUE(!all[0].from && all[0].any && all[0].reenter && all[0].force && !all[0].internal);
  EXPECT_TRUE(all[1].polled && all[1].internal && !all[1].any);
  EXPECT_EQ(all[1].after_expr, "1 + 2");
}

TEST(ChartFile, ReadsWhatHoldsAState) {
  fsm::FSMSystem machine = started(scxml(R"(<data id='charge'/>
    <state id='A' fsm:exitwhen='charge >= 1' fsm:allow='B'>
      <fsm:onupdate><assign location='charge' expr='charge + _dt'/></fsm:onupdate>
    </state><state id='B'/><state id='C'/>)"));
  EXPECT_EQ(machine.change_state("C"), fsm::Outcome::refused);
  EXPECT_EQ(machine.change_state("B"), fsm::Outcome::waiting);
  machine.update(0.5);
  EXPECT_EQ(machine.current(), "A");
  machine.update(0.5);
  EXPECT_EQ(machine.current(), "B");
}

TEST(ChartFile, AHistoryWithoutADefaultUsesTheInitialState) {
  EXPECT_EQ(started(scxml(R"(<initial><transition target='H'/></initial><state id='Other'/>
    <state id='P' initial='B'><history id='H'/><state id='A'/><state id='B'/></state>)"))
                .current(),
            "B");
}

TEST(ChartFile, SendsEventsWithDataToItself) {
  fsm::FSMSystem machine(fsm::Chart::parse(scxml(R"(<data id='x' expr='3'/>
    <state id='A'>
      <onentry>
        <send event='fields' delayexpr="'.5s'" namelist='x'>
          <param name='y' expr='x + 1'/><param name='z' location='x'/>
        </send>
        <send event='value' delay='250ms' id='never'/>
        <send event='value' type='http://www.w3.org/TR/scxml/#SCXMLEventProcessor'>
          <content>2</content>
        </send>
        <send event='value' target='#_internal'><content expr='1'/></send>
        <cancel sendid='never'/>
      </onentry>
      <transition event='value'><log label='value' expr='_event.data'/></transition>
      <transition event='fields'>
        <log expr="'' + _event.data.x + _event.data.y + _event.data.z"/>
      </transition>
    </state>)")));
  std::vector<std::string> lines;
  machine.on_log([&](std::string_view text) { lines.emplace_back(text); });
  machine.update(0.4);
  EXPECT_THAT(lines, ElementsAre("value: 1", "value: 2"));
  machine.update(0.1);
  EXPECT_THAT(lines, ElementsAre("value: 1", "value: 2", "343"));
}

TEST(ChartFile, RefusesWhatIsNotAChart) {
  expect_refusals(
      1, {{"", "no <scxml> element"},
          {"{\"states\": []}", "no <scxml> element"},
          {"<html/>", "the root element is \"html\""},
          {"<scxml xmlns='urn:other'/>", "in the namespace"},
          {"<scxml/>", "has no state"},
          {"<scxml><state></scxml>", "not closed"},
          {"<scxml><state id=A/></scxml>", "name=\"value\""},
          {"<scxml><state/></scxml><scxml/>", "after the end of the chart"},
          {"<scxml><state id='\xFC'/></scxml>", "not UTF-8"},
          {"<?xml version='1.0' encoding='Shift_JIS'?><scxml/>", "\"Shift_JIS\" is not supported"},
          {"<!DOCTYPE scxml [<!ENTITY a 'b'>]><scxml/>", "entities"},
          {"<scxml datamodel='xpath'><state/></scxml>", "ecmascript or null"},
          {"<scxml binding='late'><state/></scxml>", "binding=\"late\""},
          {"<scxml xmlns:g='urn:libfms'><state/></scxml>", "did you mean \"urn:libfsm\"?"},
          {"<scxml initial='Idel'><state id='Idle'/></scxml>", "did you mean \"Idle\"?"}});
}

TEST(ChartFile, RefusesBadStatesAndTransitions) {
  const std::string initial = "<initial><transition target='B'/></initial><state id='B'/></state>";
  expect_refusals(
      2, {{scxml("<state><invoke/></state>"), "<invoke> is not supported"},
          {scxml("<state><onenter/></state>"), "did you mean \"onentry\"?"},
          {scxml("<state><onupdate/></state>"), "did you mean \"fsm:onupdate\"?"},
          {scxml("<state><log/></state>"), "an action belongs in <onentry>"},
          {scxml("<state>oops</state>"), "unexpected text \"oops\""},
          {scxml("<final><transition/></final>"), "<transition> cannot be inside <final>"},
          {scxml("<state id='A'/><state id='A'/>"), "already a state \"A\", on line 2"},
          {scxml("<state id='A B'/>"), "without spaces"},
          {scxml("<state id='A' id='B'/>"), "twice"},
          {scxml("<state initial='B'>" + initial), "already named"},
          {scxml("<state>" + replaced(initial, "target", "event='e' target")), "have \"event\""},
          {scxml("<state><history type='wide'/><state/></state>"), "shallow or deep"},
          {scxml("<state/><i:include xmlns:i='http://www.w3.org/2001/XInclude'/>"), "i:include"},
          {scxml("<state/><data id='a' src='a.json'/>"), "\"src\" of <data> is not supported"},
          {scxml("<state/><data id='a' expr=\"'text' + 1\"/>"), "is a symbol"},
          {scxml("<state/><data id='a'>{b: 1}</data>"), "only be the whole value of a constant"},
          {scxml("<state/><data id='max-hp'/>"), "cannot be the name of a variable"},
          {scxml("<state/><data id='a' fsm:type='double'/>"), "number or bool or float or int"},
          {with_transition("event='e' condition='true'"), "did you mean \"cond\"?"},
          {with_transition("event='e' after='1s'"), "did you mean \"fsm:after\"?"},
          {with_transition("event='e' fms:after='1s'"), "is not declared"},
          {with_transition("event='e' fsm:after='2'"), "has no unit"},
          {with_transition("event='e' fsm:after='-1s'"), "is not a duration"},
          {with_transition("event='e' fsm:force='yes'"), "false or true"},
          {with_transition("event='e' cond=''"), "empty"},
          {with_transition("event='e' cond='health = 0'"), "write =="},
          {with_transition("event='e' cond='helth > 0'"), "did you mean \"health\"?"},
          {with_transition("event='e' target='idle'"), "did you mean \"Idle\"?"}});
}

TEST(ChartFile, RefusesBadActions) {
  expect_refusals(
      2, {{on_entry("<foreach/>"), "<foreach> is not supported"},
          {on_entry("<my:play xmlns:my='urn:my'/>"), "another namespace"},
          {on_entry("<assign location='x'/>"), "needs the attribute \"expr\""},
          {on_entry("<assign location='x.y' expr='1'/>"), "\"x.y\""},
          {on_entry("<assign location='x' expr='1'>2</assign>"), "both expr and a text"},
          {on_entry("<script>if (x) x = 1</script>"), "use the element <if>"},
          {on_entry("<script>let y = 1</script>"), "declare a local with var"},
          {on_entry("<script>x = x < 1</script>"), "&lt;"},
          {on_entry("<if><raise event='e'/></if>"), "needs the attribute \"cond\""},
          {on_entry("<if cond='x'><else/><else/></if>"), "cannot follow <else>"},
          {on_entry("<if cond='x'><else><log/></else></if>"), "follow its empty element"},
          {on_entry("<raise/>"), "needs the attribute \"event\""},
          {on_entry("<send event='e' delay='5'/>"), "has no unit"},
          {on_entry("<send event='e' delayexpr='x'/>"), "must be a literal"},
          {on_entry("<send event='e' target='#_child'/>"), "only to itself"},
          {on_entry("<send event='e' type='http'/>"), "type=\"http\""},
          {on_entry("<send event='e' target='#_internal' delay='1s'/>"), "cannot have a delay"},
          {on_entry("<send event='e' namelist='x x'/>"), "sent twice"},
          {on_entry("<send event='e' namelist='x'><content>1</content></send>"), "as well as"}});
}

TEST(ChartFile, ReportsEachErrorOnceAndNoneThatFollowsFromIt) {
  EXPECT_THAT(errors_of(scxml(R"(<datamodle><data id='x'/></datamodle>
    <stat id='A'><state id='Inner'/></stat>
    <state id='B'>
      <transition event='a' cond='x >' target='A'/>
      <transition event='b' cond='x > 0' target='Inner'/>
      <transition event='c' target='Nowhere'/>
    </state>)")),
              ElementsAre(StartsWith("f:2: "), StartsWith("f:3: "), StartsWith("f:5: "),
                          AllOf(StartsWith("f:7: "), HasSubstr("Nowhere"))));
}

TEST(ChartFile, PointsTheWayFromAnotherDialect) {
  expect_refusals(
      2, {{scxml("<state><invoke src='a.scxml'><param name='a'/></invoke></state>"), "fsm:src="},
          {on_entry("<my:play xmlns:my='urn:my'/>"), "<script>play()</script>"},
          {on_entry("<beep/>"), "<script>beep()</script>"},
          {on_entry("<send event='e' delayexpr='x + \"s\"'/>"), "fsm:delayexpr"}});
}

TEST(ChartFile, ReportsOneCauseOnce) {
  // Each # stands for a number.
  for (const std::string action :
       {"<my:play# xmlns:my='urn:my'/>", "<my:play#/>", "<send event='e' delayexpr='x + #'/>",
        "<send event='e' delay='#'/>", "<log expr='player.speed + #'/>", "<log expr='y + #'/>",
        "<raise event='e#' now=''/>"}) {
    std::string actions;
    for (int i = 0; i < 30; ++i) actions += replaced(action, "#", std::to_string(i)) + "\n";
    EXPECT_THAT(errors_of(on_entry(actions)),
                ElementsAre(AllOf(StartsWith("f:2: "),
                                  testing::EndsWith("(also on lines 3, 4, 5, 6, 7 and 24 more)"))));
  }
  EXPECT_THAT(
      errors_of("<scxml datamodel='lua'><state><transition cond='a ~= b'/></state></scxml>"),
      ElementsAre(HasSubstr("datamodel=\"lua\"")));
}

TEST(ChartFile, StopsAfterAHundredErrors) {
  std::string body;
  for (int i = 0; i < 5000; ++i) body += "<oops" + std::to_string(i) + "/>";
  const std::vector<std::string> errors = errors_of(scxml(body));
  ASSERT_THAT(errors, SizeIs(101));
  EXPECT_THAT(errors.back(), HasSubstr("too many errors"));
}

TEST(ChartFile, IsRefusedPastItsLimits) {
  const auto nested = [](const std::string& open, const std::string& close, std::size_t depth) {
    return repeated(open, depth) + repeated(close, depth);
  };
  EXPECT_THAT(started(scxml(nested("<state>", "</state>", fsm::limits::nesting))).states(),
              SizeIs(fsm::limits::nesting));
  EXPECT_THAT(errors_of(std::string(fsm::limits::file_size + 1, ' ')),
              ElementsAre(HasSubstr("larger than 16 MiB")));
  expect_refusals(2, {{scxml(nested("<state>", "</state>", fsm::limits::nesting + 1)), "128 deep"},
                      {scxml(nested("<state>", "</state>", 100'000)), "128 deep"},
                      {scxml("<state/>" + nested("<a>", "</a>", 100'000)), "unknown element"},
                      {on_entry(nested("<if cond='x'>", "</if>", 100'000)), "128 levels"},
                      {scxml(repeated("<state/>", fsm::limits::states + 1)), "states"}});
}

TEST(ChartFile, ThatCannotBeReadIsNamed) {
  for (const char* path : {FSM_SOURCE_DIR "/absent.scxml", FSM_SOURCE_DIR}) {
    EXPECT_THAT(
        [&] { (void)fsm::Chart::load(path); },
        testing::Throws<fsm::Error>(AllOf(testing::Property(&fsm::Error::code, fsm::ErrorCode::io),
                                          testing::Property(&fsm::Error::what, StartsWith(path)))));
  }
}

}  // namespace
