// A job's secrets on the agent.

#include <string>
#include <vector>

#include "agent/scripts/job_secrets.h"
#include "agent/scripts/secret_mask.h"
#include "tests/support/support.h"
#include "workloads/catalog/params.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Masked(const Secrets& secrets, std::string text) {
  scripts::SecretMask(secrets).Apply(text);
  return text;
}

TEST(SecretMaskTest, MasksASecretWholeOrCutShort) {
  const Secrets secrets = {
      {"A", "zq81-wuv7-k0pp-44rd"}, {"B", "ann:tr0ub"}, {"C", "q"}};
  EXPECT_EQ(Masked(secrets, "got zq81-wuv7-k0pp-44rd."), "got ***.");
  EXPECT_EQ(Masked(secrets, "k0pp-44rd, then \"zq81-wuv7\""),
            "***, then \"***\"");
  EXPECT_EQ(Masked(secrets, "bad password tr0ub"), "bad password ***");
  EXPECT_EQ(Masked({{"A", "a\"b é"}}, R"(a\"b \u00e9 a%22b%20%C3%A9)"),
            "*** ***");
  EXPECT_EQ(Masked(secrets, "a quick q"), "a quick ***");
}

TEST(SecretMaskTest, AFileKeepsItsLengthAndItsShortWords) {
  std::string bytes = "name=zq81-wuv7;";
  scripts::SecretMask({{"A", "zq81-wuv7"}, {"SORT_KEY", "name"}})
      .ApplyToFile(bytes);
  EXPECT_EQ(bytes, "name=*********;");
}

class JobSecretsTest : public ::testing::Test {
 protected:
  JobSecretsTest() {
    auto& params = *case_.mutable_params()->mutable_fields();
    params["command"] =
        catalog::TextListValue({"rm", "/data/{secret:A}", "{secret:OTHER}"});
    params["concealed"] = catalog::TextListValue({"A"});
  }

  std::vector<std::string> Command() const {
    const v1::Case revealed = secrets_.Reveal(case_);
    return catalog::Params(revealed.params()).Texts("command");
  }

  v1::Case case_;
  FakeClock clock_;
  process::Interrupt interrupt_;
  int looks_ = 0;
  int given_at_look_ = 3;
  scripts::JobSecrets secrets_{
      [this] {
        clock_.Advance(Seconds(4));
        return ++looks_ < given_at_look_ ? Secrets()
                                         : Secrets{{"A", "a"}, {"OTHER", "o"}};
      },
      clock_};
};

TEST_F(JobSecretsTest, WaitsForThemAndFillsInOnlyTheCasesOwn) {
  ASSERT_OK(secrets_.Await(case_, interrupt_));
  EXPECT_THAT(Command(), ElementsAre("rm", "/data/a", "{secret:OTHER}"));
}

TEST_F(JobSecretsTest, WaitsOnceInAJobAndLeavesAMissingOneAsItsMark) {
  given_at_look_ = 1000;
  EXPECT_THAT(ErrorOf(secrets_.Await(case_, interrupt_)),
              HasSubstr("lacks the secret A"));
  const int looks = looks_;
  EXPECT_FALSE(secrets_.Await(case_, interrupt_).ok());
  EXPECT_EQ(looks_, looks + 1);
  EXPECT_THAT(Command(),
              ElementsAre("rm", "/data/{secret:A}", "{secret:OTHER}"));
}

}  // namespace
}  // namespace boardbench
