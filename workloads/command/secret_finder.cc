#include "workloads/command/secret_finder.h"

#include <re2/re2.h>

#include <algorithm>
#include <memory>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "common/base/secrets.h"
#include "common/base/text.h"

namespace boardbench::command {
namespace {

bool IsWholly(std::string_view text, const RE2& form) {
  return RE2::FullMatch({text.data(), text.size()}, form);
}

// By the last word, so that MAX_TOKENS and KEY_FILE are none.
bool SaysSecret(const std::string& name) {
  static const RE2* const secret = new RE2(
      R"((?:\w*(?:PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|(?:API|ACCESS|SECRET|PRIVATE|AUTH)KEY|SSHPASS|_PWD)|)"
      R"((?:\w*_)?(?:KEY|PASS|PW|PAT|AUTH|AUTHORIZATION|BEARER|CREDENTIALS?|CREDS|COOKIE|SIG|SIGNATURE|SECRET_KEY_BASE|WEBHOOK(?:_URL)?))(?:_?\d+)?|)"
      R"((?:\w*_)?(?:(?:TOKEN|KEY)_(?:PROD|DEV|TEST|STAGING|OLD|NEW|B64|BASE64|HEX|VALUE)|(?:PASSWORD|SECRET|API_KEY|API_TOKEN)_\w+))");
  // Switches, counts, and the tokens of a language model.
  static const RE2* const plain = new RE2(
      R"((?:NO|USE|WITH|WITHOUT|SKIP|ASK|SHOW|ENABLE|DISABLE)_(?:AUTH|PASS|PASSWORD|TOKEN|KEY)|)"
      R"((?:\w*_)?(?:NUM|MAX|MIN|PER|FIRST|EOS|BOS|PAD|UNK|STOP|NEW)_(?:TOKEN|PASS)|)"
      R"((?:\w*_)?(?:PUBLIC|SORT|CACHE|PRIMARY|FOREIGN|PARTITION|GROUP|JOIN|LOOKUP|INDEX|METRIC|LABEL|INPUT|OUTPUT)_KEY|)"
      R"(\w*_(?:FILE|PATH|DIR|NAME|TYPE|LEN|LENGTH|SIZE|COUNT|STDIN|FD|ENV|VAR|PROMPT|HEADER)|OLDPWD)");
  return IsWholly(name, *secret) && !IsWholly(name, *plain);
}

// Each is a choice of groups, of which the one that matches is the value. What
// a shell would expand is a reference to a secret, and not one itself.
constexpr char kWord[] =
    R"re((?:\\?"([^"$`\x00][^"\x00]*?)\\?"|'([^'\x00]+)'|([^\s\x00"'$`&;|<>(){,=\\\-][^\s\x00"'`&;|<>]*|\{\w+\})))re";
constexpr char kQuotedWord[] =
    R"re((?:"([^"$\x00][^"\x00]*)"|'([^'\x00]+)'))re";

// After an option: the next argument, shell word, or item of a quoted list.
std::string NextWord() {
  return absl::StrCat(
      R"re((?:\x00((?:[^\x00-]|-[^\x00-])[^\x00]*)|[ \t]+(?:\\\n\s*)?)re",
      kWord, R"re(|["'],\s*)re", kQuotedWord, ")");
}

struct Rule {
  // Empty if the first group is the name, which must say that it is a secret.
  std::string name;
  std::unique_ptr<RE2> form;
};

// An earlier rule has the first say.
std::vector<Rule> MakeRules() {
  std::vector<Rule> rules;
  const auto add = [&](const char* name, const auto&... parts) {
    rules.push_back(
        {name, std::make_unique<RE2>(absl::StrCat(parts...), RE2::Latin1)});
  };
  add("PRIVATE_KEY",
      R"re((-----BEGIN [A-Z ]*PRIVATE KEY-----[^\x00]*?-----END [A-Z ]*-----))re");
  add("AUTHORIZATION",
      R"re((?i)(?:authorization["']?:\s*["']?(?:basic|token)|\bbearer) +)re",
      kWord);
  // Whole arguments: no shell reads them.
  add("", R"re((?:^|\x00)--?([\w.-]+)=([^\x00]+))re");
  add("",
      R"re((?:^|\x00)([A-Za-z]\w*[_.][\w.]+|[A-Z]+|password|token|secret)=([^\s\x00]+)(?:\x00|$))re");
  add("", R"re((?:^|[\s\x00"'])--?([A-Za-z][\w.-]*))re", NextWord());
  add("URL_LOGIN",
      R"re(://([^/\s\x00"'@:]*:(?:[^/\s\x00"']+|[^\s\x00"'@/\d][^\s\x00"'@]*))@)re");
  add("URL_LOGIN", R"re((?i)https?://([^/\s\x00"'@:$]+)@)re");
  add("LOGIN",
      R"re((?:^|[\s\x00"'=])([\w.-]+:[^\s\x00"'$]+)@(?:tcp|unix)\()re");
  add("LOGIN",
      R"re(--(?:user|login)[=\s\x00]([A-Za-z][\w.@-]*:[^\s\x00"'$]{6,}))re");
  add("PASSWORD", R"re(\b(?:echo|printf) +(?:-n +|%s +)?)re", kWord,
      R"re( *\|[^|;&\n]*--(?:password-stdin|with-token))re");
  add("WEBHOOK",
      R"re((?:hooks\.slack\.com/services|discord\.com/api/webhooks)/([\w/-]+))re");
  add("", R"re([?&;]([\w.-]+)=([^\s\x00"'&#;$][^\s\x00"'&#;]*))re");
  add("", R"re(([\w.-]+)(?:["']\]?)?(?:=)re", kWord, R"re(|\s*=\s*\[?)re",
      kQuotedWord, ")");
  add("", R"re(\$\{(\w+):?[-=]([^}$\x00]+)\})re");
  // A header, or JSON.
  add("", R"re(((?i:\w+-[\w-]+|password|authorization|cookie)): *)re", kWord);
  add("", R"re(["']([\w.-]+)["']: *)re", kQuotedWord);
  add("LOGIN",
      R"re(\bcurl\b[^|;&\n]*?[\s\x00](?:-[a-zA-Z]*[uU]|--(?:proxy-)?user))re",
      NextWord());
  add("PASSWORD", R"re((?:\bsshpass|\blogin\b[^|;&\n]*?)[\s\x00]-p)re",
      NextWord());
  add("PASSWORD", R"re(\bredis-[a-z]+\b[^|;&\n]*?[\s\x00]-a)re", NextWord());
  add("PASSWORD", R"re(\b(?:mysql|mariadb)[\w-]*\b[^|;&\n]*?[\s\x00]-p)re",
      kWord);
  add("TOKEN",
      R"re(\b(hf_[A-Za-z0-9]{30,}|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|)re"
      R"re(sk-[\w-]{20,}|xox[a-z]-[\w-]{20,}|A[KS]IA[0-9A-Z]{16}|AIza[\w-]{35}|nvapi-[\w-]{30,}|)re"
      R"re(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]+))re");
  return rules;
}

// In code, `key=len` and `token=next(it)` are no secrets.
bool LooksLikeCode(std::string_view written_name, std::string_view before,
                   std::string_view value) {
  return before.ends_with('=') && !before.starts_with('-') &&
         !before.starts_with('\0') &&
         absl::c_none_of(written_name, absl::ascii_isupper) &&
         value.find_first_of("()[") != std::string_view::npos;
}

void Apply(const Rule& rule, std::string_view text, std::vector<bool>& taken,
           std::vector<FoundSecret>& found) {
  const int parts = rule.form->NumberOfCapturingGroups() + 1;
  std::vector<re2::StringPiece> match(parts);
  const auto view = [](re2::StringPiece piece) {
    return std::string_view(piece.data(), piece.size());
  };
  for (size_t from = 0;
       from < text.size() &&
       rule.form->Match({text.data(), text.size()}, from, text.size(),
                        RE2::UNANCHORED, match.data(), parts);) {
    const bool named = rule.name.empty();
    const std::string_view value = view(*std::find_if(
        match.rbegin(), match.rend(), [](auto part) { return !part.empty(); }));
    const size_t begin = value.data() - text.data();
    const std::string name = named ? Shouted(view(match[1])) : rule.name;
    // The value of a plain name may hold another, as in `--env A_KEY=x`.
    from = named && !SaysSecret(name) ? begin - 1 : begin + value.size();
    if (from < begin) {
      from = std::max<size_t>(from, match[0].data() - text.data() + 1);
      continue;
    }
    const auto first = taken.begin() + begin;
    if (!CanBeSecret(name, value) ||
        (named && LooksLikeCode(view(match[1]), {match[0].data(), value.data()},
                                value)) ||
        std::find(first, first + value.size(), true) != first + value.size()) {
      continue;
    }
    std::fill_n(first, value.size(), true);
    found.push_back({begin, value.size(), name});
  }
}

}  // namespace

std::string Shouted(std::string_view name) {
  std::string words;
  for (size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && absl::ascii_isupper(name[i]) &&
        absl::ascii_islower(name[i - 1]))
      words += '_';
    words += absl::ascii_isalnum(name[i]) ? absl::ascii_toupper(name[i]) : '_';
  }
  return absl::StrJoin(absl::StrSplit(words, '_', absl::SkipEmpty()), "_");
}

bool CanBeSecret(const std::string& name, std::string_view value) {
  static const RE2* const setting = new RE2(
      R"((?i)|true|false|yes|no|on|off|none|null|auto|bearer|basic|forward|backward|-?\d{1,3}|-?\d*\.\d+)");
  static const RE2* const size = new RE2(R"(\d{4,5})");
  // Four digits can be a PIN.
  return !IsWholly(value, *setting) &&
         (absl::StrContains(name, "PASS") || !IsWholly(value, *size)) &&
         value.find(kSecretMarkStart) == std::string_view::npos;
}

std::vector<FoundSecret> FindSecrets(std::string_view text) {
  static const auto* const rules = new std::vector<Rule>(MakeRules());
  std::vector<FoundSecret> found;
  std::vector<bool> taken(text.size());
  for (const Rule& rule : *rules) Apply(rule, text, taken, found);
  std::ranges::sort(found, {}, &FoundSecret::begin);
  return found;
}

std::vector<FoundSecret> FindSecrets(std::string_view name,
                                     std::string_view value) {
  const std::string shouted = Shouted(name);
  if (!SaysSecret(shouted) || !CanBeSecret(shouted, value))
    return FindSecrets(value);
  return {{0, value.size(), shouted}};
}

}  // namespace boardbench::command
