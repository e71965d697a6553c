// What counts as a secret, and the suite without it.

#include <filesystem>
#include <string>
#include <utility>

#include "absl/strings/str_split.h"
#include "coordinator/plan/plan.h"
#include "coordinator/suite/concealer.h"
#include "coordinator/suite/credential_files.h"
#include "tests/support/support.h"

namespace boardbench {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Pair;

// Arguments are parted by "|".
Secrets SecretsIn(const std::string& arguments) {
  suite::Concealer concealer("/nonexistent", {});
  concealer.InArguments(absl::StrSplit(arguments, '|'));
  return concealer.secrets();
}

TEST(ConcealerTest, FindsASecretInArgumentsByItsNameOrForm) {
  const std::pair<const char*, const char*> cases[] = {
      {"x|--password|a b", "a b"},
      {"x|--verbose|--api-key=k(1)", "k(1)"},
      {"x|-token|$t0k", "$t0k"},
      {"x|--password|1234", "1234"},
      {"env|HF_TOKEN=abc|x", "abc"},
      {"docker|run|-e|DB_PASSWORD=abc|i", "abc"},
      {"docker|run|--env=PGPASSWORD=abc|i", "abc"},
      {"x|db.password=abc", "abc"},
      {"x|https://ann:p@ss@host/a@b", "ann:p@ss"},
      {"x|--url=postgres://ann:a/b@host", "ann:a/b"},
      {"x|https://t0ken@host/", "t0ken"},
      {"x|https://host/?a=1&access_token=abc&b=2", "abc"},
      {"x|https://host/?X-Amz-Signature=abc", "abc"},
      {"curl|-H|Authorization: Bearer abc", "abc"},
      {"curl|-H|X-Api-Key: abc", "abc"},
      {"curl|-d|{\"apiKey\": \"a b\"}", "a b"},
      {"curl|-s|-u|ann:abc|host", "ann:abc"},
      {"sshpass|-p|abc|ssh", "abc"},
      {"mysql|-uroot|-pabc", "abc"},
      {"sh|-c|get --password 'a b' -v", "a b"},
      {"sh|-c|export A_KEY=abc; get", "abc"},
      {"sh|-c|A_KEY=\"a b\" get", "a b"},
      {"python|-c|login(token='abc')", "abc"},
      {"python|-c|os.environ['HF_TOKEN']='abc'", "abc"},
      {"sh|-c|export TOKEN=\"${TOKEN:-abc}\"", "abc"},
      {"sh|-c|get --token \\\n  abc", "abc"},
      {"x|bob:abc@tcp(host:3306)/x", "bob:abc"},
      {"x|--user|bob:abcdef", "bob:abcdef"},
      {"env|PASSWORD_DB=abc", "abc"},
      {"x|AKIAAAAAAAAAAAAAAAAA", "AKIAAAAAAAAAAAAAAAAA"}};
  for (const auto& [arguments, secret] : cases)
    EXPECT_THAT(SecretsIn(arguments), ElementsAre(Pair(::testing::_, secret)))
        << arguments;
}

TEST(ConcealerTest, LeavesWhatOnlySoundsLikeOne) {
  for (const char* arguments :
       {"x|--max-tokens|100|--tokenizer|bpe|--key-file|k.pem|--keys|abc",
        "x264|--pass|2|--key|2048", "x|--password|--verbose", "x|--no-auth|run",
        "x|--eos-token|</s>", "x|--monkey|abc",
        "x|--sort-key|name|--pass|forward|--password-file|p",
        "x|https://host:80/a@b|ssh://git@host/x",
        "sh|-c|get --token \"$T\" A_KEY=$K https://$U@h",
        "python|-c|token=next(it); print('per token: 5 ms')",
        "docker|run|-u|1000:1000|-p|80:80|i"}) {
    EXPECT_THAT(SecretsIn(arguments), ::testing::IsEmpty()) << arguments;
  }
}

class ConcealedSuiteTest : public ::testing::Test {
 protected:
  suite::Suite Parse(const std::string& keys) {
    return suite::ParseSuite("[[case]]\nworkload = 'command'\n" + keys,
                             "s.toml", dir_.path())
        .value();
  }

  TempDir dir_;
};

TEST_F(ConcealedSuiteTest, OnlyTheSecretsChangeAndEveryLineStaysInPlace) {
  dir_.Write("server.key", "");
  const suite::Suite suite = Parse(
      R"(command = ['é', "--password", "a\u0062\"", '--key', 'server.key', "--token", "{t}"]
# was OLD_KEY = "stale"
params.t = 'by-use'
metrics.m = 'token=(\d+)'
[case.env]
OMP_NUM_THREADS = 4
PIN_PASSWORD = 9876
LONG_KEY = """
one
two"""
"COPY" = "x one\ntwo y"
A_KEY = "long-enough"  # long-enough
B = "also long-enough"
)");
  EXPECT_EQ(suite.text, R"([[case]]
workload = 'command'
command = ['é', "--password", "{secret:PASSWORD}", '--key', 'server.key', "--token", "{t}"]
# was OLD_KEY = "{secret:OLD_KEY}"
params.t = "{secret:TOKEN}"
metrics.m = 'token=(\d+)'
[case.env]
OMP_NUM_THREADS = 4
PIN_PASSWORD = "{secret:PIN_PASSWORD}"
LONG_KEY = """{secret:LONG_KEY}\

"""
"COPY" = "x one\ntwo y"
A_KEY = "{secret:A_KEY}"  # {secret:A_KEY}
B = "also {secret:A_KEY}"
)");
  EXPECT_EQ(suite.secrets, (Secrets{{"PASSWORD", "ab\""},
                                    {"TOKEN", "by-use"},
                                    {"PIN_PASSWORD", "9876"},
                                    {"LONG_KEY", "one\ntwo"},
                                    {"A_KEY", "long-enough"}}));
  EXPECT_EQ(suite::ParseSuite(suite.text, "s", dir_.path()).value().text,
            suite.text);
}

TEST_F(ConcealedSuiteTest, AMarkThatWasThereIsNotGivenToAnotherSecret) {
  const suite::Suite suite =
      Parse("command = ['x', '{secret:PASSWORD}', '--password', 'new']");
  EXPECT_EQ(suite.secrets, (Secrets{{"PASSWORD_2", "new"}}));
}

TEST_F(ConcealedSuiteTest, AnIdTellsNothingOfASecretButASweepStaysOne) {
  const auto job = [&](const std::string& value) {
    return plan::MakePlan(Parse("command = 'x'\nenv.A_KEY = " + value))
        .value()
        .job;
  };
  EXPECT_EQ(job("'first'").cases(0).id(), job("'second'").cases(0).id());
  EXPECT_EQ(job("['first', 'second']").cases_size(), 2);
  EXPECT_THAT(job("['first', 'second']").DebugString(),
              Not(HasSubstr("second")));
}

TEST_F(ConcealedSuiteTest, ASweptSecretKeepsItsCaseWhereverItStandsInTheList) {
  const auto ids = [&](const std::string& values) {
    const v1::Job job =
        plan::MakePlan(Parse("command = 'x'\nenv.A_KEY = " + values))
            .value()
            .job;
    return std::pair(job.cases(0).id(), job.cases(1).id());
  };
  const auto [first, second] = ids("['first', 'second']");
  EXPECT_EQ(ids("['second', 'first', 'third']"), std::pair(second, first));
}

TEST_F(ConcealedSuiteTest, APipedPasswordIsOneAndWhatTheUserClearsIsNone) {
  EXPECT_THAT(Parse("command = ['sh', '-c', 'echo abc | docker login "
                    "--password-stdin', '--hot-key', 'f1']\n"
                    "not_secret = ['hot-key']")
                  .secrets,
              ElementsAre(Pair("PASSWORD", "abc")));
}

TEST_F(ConcealedSuiteTest, ASizeStaysOneWhereverItIsUsed) {
  EXPECT_THAT(
      Parse("command = ['x', '--key', '{n}']\nparams.n = [256, 2048]").secrets,
      ::testing::IsEmpty());
}

TEST_F(ConcealedSuiteTest, CredentialsAreToldByNameLinkOrContent) {
  dir_.Write("tls.pem", "-----BEGIN EC PRIVATE KEY-----\nMHcC\n");
  dir_.Write("cert.pem", "-----BEGIN CERTIFICATE-----\nMHcC\n");
  dir_.Write("parse.py", "START = '-----BEGIN PRIVATE KEY-----'\n");
  dir_.Write("bench.toml", "[[case]]\nenv.A_KEY = 'abc'\n");
  dir_.Write("plain.toml", "[[case]]\nenv.A = 'abc'\n");
  std::filesystem::create_symlink(dir_.Write(".aws/config", ""),
                                  dir_.path() / "link");
  for (const char* name :
       {".env", "a/.env.local", ".env~", "a/.aws/credentials", ".netrc",
        "keys/id_rsa", "secrets.yaml", "hf_token.txt", "tls.pem", "bench.toml",
        "link"})
    EXPECT_TRUE(suite::CredentialFiles(dir_.path()).Contains(name)) << name;
  for (const char* name :
       {".env.example", "env.py", "secrets.py", "id_rsa.pub", "tokenizer.json",
        "tokens.txt", "cert.pem", "parse.py", "plain.toml"})
    EXPECT_FALSE(suite::CredentialFiles(dir_.path()).Contains(name)) << name;
}

}  // namespace
}  // namespace boardbench
