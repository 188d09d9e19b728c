#include <zlib.h>
#include <zstd.h>

#include <cmath>

#include "cli/trace_flags.hpp"
#include "harness/trace/traces.hpp"
#include "io/errors.hpp"
#include "trace/trace_reader.hpp"

namespace invar2d::test {
namespace {

using harness::Column;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class ForeignLog : public TraceTest {
 protected:
  using Given = decltype(harness::Arguments::values);

  /// The steps that stand, with what the reader says at the end.
  std::vector<harness::TraceStep> steps_of(const std::string& text, const Given& flags = {}) {
    harness::TraceFormat format = harness::read_trace_format({.values = flags});
    format.needs_radius = needs_radius;
    harness::TraceReader reader(write("log.csv", text), {}, format);
    std::vector<harness::TraceStep> steps;
    for (harness::TraceStep step; reader.next(step);) {
      steps.push_back(step);
    }
    EXPECT_FALSE(reader.start_over());
    unknown = reader.columns().unknown;
    unused = reader.unused_globs();
    return steps;
  }

  std::string cause(const std::string& text, const Given& flags = {}) {
    try {
      steps_of(text, flags);
    } catch (const harness::InputError& error) {
      return error.what();
    }
    return "it was read";
  }

  bool needs_radius = false;
  std::vector<std::string> unknown;
  std::vector<std::string> unused;
};

TEST_F(ForeignLog, ARefusalNamesEveryMissingColumnAndOffersFlagsThatWork) {
  const std::string log =
      "Level 3, first try\nTick;Name;position.x;position.y;Vel X (m/s);vel_y;isStatic;omega\n"
      "0;a;1;2;3;4;false;0\n";
  const std::string columns =
      "step=Tick,id=Name,x=position.x,y=position.y,vx=Vel X (m/s),vy=vel_y,static=isStatic";
  EXPECT_THAT(cause(log),
              AllOf(HasSubstr(R"(:2: the header has no columns "step", "id", "mass", "x", "y", )"
                              R"("vx" and "vy")"),
                    HasSubstr("--columns '" + columns + "' --mass 1")));
  const harness::TraceRow row =
      steps_of(log, {{"--columns", {columns}}, {"--mass", {"2.5"}}}).at(0).states.at(0);
  EXPECT_EQ(row[Column::mass], 2.5);
  EXPECT_EQ(row[Column::vx], 3);
  EXPECT_THAT(unknown, ElementsAre("omega"));
  EXPECT_THAT(cause("bild,kennung\n0,a\n"), AllOf(HasSubstr("step=HEADING"), HasSubstr("bild")));
}

TEST_F(ForeignLog, ANamedHeadingWinsAndAnExactOneComesFirst) {
  const harness::TraceRow row =
      steps_of("step,id,mass,x,pos[0],pos[1],vx,vy,radius\n0,a,1,9,2,3,4,5,6\n",
               {{"--columns", {"x=pos[0], y = pos[1],vx=id,radius=", "vx=VY,vy=vx"}}})
          .at(0)
          .states.at(0);
  EXPECT_THAT((std::array{row[Column::x], row[Column::y], row[Column::vx], row[Column::vy],
                          row[Column::radius]}),
              ElementsAre(2, 3, 5, 4, 0));
  EXPECT_THAT(unknown, ElementsAre("x", "radius"));
}

TEST_F(ForeignLog, ABadFlagIsRefusedWithItsCause) {
  const std::string log = "step,id,mass,x,y,vx,vy,pos[0],pos[1],size\n0,a,1,0,0,0,0,0,0,big\n";
  for (const auto& [flag, value, said] : std::vector<std::array<std::string, 3>>{
           {"--columns", "raduis=size", "did you mean \"radius\""},
           {"--columns", "size=radius", "as in radius=size"},
           {"--columns", "size", "NAME=HEADING"},
           {"--columns", "x=size,x=y", "names x twice"},
           {"--columns", "radius=sise", "not in the header; did you mean \"size\""},
           {"--columns", "x=size,y=size", "only one column"},
           {"--columns", "x=pos", "fits both"},
           {"--columns", "radius=size", ":2: radius is \"big\""},
           {"--mass", "0", "above 0"},
           {"--mass", "2", "for a log without masses"},
           {"--ignore", "*", "every body"},
       }) {
    EXPECT_THAT(cause(log, {{flag, {value}}}), HasSubstr(said));
  }
}

TEST_F(ForeignLog, StaticRowsNeedOnlyAPlace) {
  needs_radius = true;
  const std::string head = "step,id,mass,x,y,vx,vy,radius,static,sleeping,potential,event\n";
  const std::vector<harness::TraceRow> rows =
      steps_of(head + "0,wall,,1,2,null,NaN,Infinity,TRUE\n0,floor,Infinity,1,2,,,\n" +
               "0,ball,1,1,2,3,4,5,0.0,1.0,-6,Move\n")
          .at(0)
          .states;
  ASSERT_EQ(rows.size(), 3U);
  EXPECT_TRUE(rows[0].is_static && rows[0][Column::radius] == 0 && !rows[0].is_moved);
  EXPECT_TRUE(std::isinf(rows[1][Column::mass]));
  EXPECT_TRUE(!rows[2].is_static && rows[2].is_asleep && rows[2].is_moved);
  EXPECT_EQ(rows[2][Column::potential], -6);
  for (const std::string radius : {"", "0", "-1", "inf", "big"}) {
    EXPECT_THAT(cause(head + "0,ball,1,1,2,3,4," + radius + "\n"), HasSubstr("--laws all needs"));
  }
  EXPECT_THAT(cause(plain_header + "0,a,1,0,0,0,0\n"), HasSubstr("no column \"radius\""));
  EXPECT_THAT(cause(head + "0,ball,1,1,2,,4,5\n"), HasSubstr("vx is empty"));
}

TEST_F(ForeignLog, AColumnOfOurNameWithOtherContentIsIgnored) {
  const std::string head = "step,id,mass,x,y,vx,vy,radius,static,potential,sleeping,Sleeping\n";
  steps_of(head + "0,a,1,0,0,0,0,large,,high,1,1\n1,a,1,0,0,0,0,2,0.6,3,1,1\n");
  EXPECT_THAT(unknown, ElementsAre("sleeping", "Sleeping", "radius", "potential", "static"));
  EXPECT_THAT(cause(head + "0,a,1,0,0,0,0,1,true\n1,a,1,0,0,0,0,1,maybe\n"),
              AllOf(HasSubstr(":3: static is \"maybe\""), HasSubstr("--columns static=")));
}

TEST_F(ForeignLog, IgnoredRowsLeaveTheirStepsButRollNothingBack) {
  const auto steps = steps_of(plain_header + "0,wall,?,0,0,0,0\n0,wall,?,0,0,0,0\n0,a,1,0,0,0,0\n" +
                                  "1,fx[1],1,0,0,0,0\n2,a,1,0,0,0,0\n0,wall2,1,0,0,0,0\n",
                              {{"--ignore", {"wal*", "fx[1]", "wall?", "ghost"}}});
  ASSERT_EQ(steps.size(), 3U);
  EXPECT_EQ(steps[0].states.size(), 1U);
  EXPECT_TRUE(steps[1].states.empty());
  EXPECT_THAT(unused, ElementsAre("ghost"));
}

TEST_F(ForeignLog, AFragmentOfAnIgnoredBodyIsSpawnedOnce) {
  const auto steps = steps_of(
      "step,id,mass,x,y,vx,vy,parent\n0,ufo,9,0,0,0,0\n1,a,2,0,0,0,0,ufo\n2,a,2,0,0,0,0,ufo\n",
      {{"--ignore", {"ufo"}}});
  ASSERT_EQ(steps.at(1).events.size(), 1U);
  EXPECT_EQ(steps[1].events[0].kind, harness::RowKind::spawn);
  EXPECT_EQ(steps[1].events[0][Column::mass], 2);
  EXPECT_EQ(steps[1].states.at(0).parent, "");
  EXPECT_TRUE(steps.at(2).events.empty());
}

class PackedTrace : public TraceTest, public testing::WithParamInterface<std::string> {
 protected:
  [[nodiscard]] static std::string packed(const std::string& text) {
    if (GetParam() == "zst") {
      std::string bytes(ZSTD_compressBound(text.size()), '\0');
      ZSTD_CCtx* const context = ZSTD_createCCtx();
      ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
      bytes.resize(ZSTD_compress2(context, bytes.data(), bytes.size(), text.data(), text.size()));
      ZSTD_freeCCtx(context);
      return bytes;
    }
    gzFile file = gzopen("member", "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return read("member");
  }

  const std::string name = "trace.csv." + GetParam();
};

TEST_P(PackedTrace, ItsPartsReadAsThePlainFileEvenTwice) {
  const std::string start = plain_header + coasting_rows(0, 4000);
  const std::string again = coasting_rows(10, 3000);
  const std::string bytes = packed(start) + packed("") + packed(again);
  std::uint64_t progress = 0;
  harness::AuditOptions options;
  options.on_progress = [&](std::uint64_t done) { progress = done; };
  EXPECT_EQ(harness::audit_trace(write(name, bytes), options).rows, 6002U);
  EXPECT_EQ(progress, bytes.size());
  expect_exit(0, {"diff", name, write("plain." + GetParam(), start + again)});
}

TEST_P(PackedTrace, DamageIsNeverAPass) {
  const std::string bytes = packed(plain_header + coasting_rows(0, 4000));
  for (const std::size_t at : {std::size_t{20}, bytes.size() / 2, bytes.size() - 1}) {
    EXPECT_THAT(expect_exit(2, {"audit", write(name, bytes.substr(0, at))}).err,
                HasSubstr(name + ": the archive is cut short"));
    std::string damaged = bytes;
    damaged[at] ^= 4;
    EXPECT_THAT(expect_exit(2, {"audit", write(name, damaged)}).err,
                HasSubstr(name + ": the archive is"));
  }
  expect_exit(2, {"audit", write(name, bytes + coasting_rows(4001, 4002))});
  EXPECT_THAT(refusal(bytes), HasSubstr("name ends in ." + GetParam()));
}

INSTANTIATE_TEST_SUITE_P(Endings, PackedTrace, testing::Values("gz", "zst"),
                         [](const auto& ending) { return ending.param; });

}  // namespace
}  // namespace invar2d::test
