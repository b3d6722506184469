import { Strength, type Finding, type ScanProfile } from "./finding.ts";
import { findValueEnd, isSecretValue, readValue } from "./values.ts";

/** The arguments of the same command, up to a flag. */
const ARGUMENTS = String.raw`\b(?:[^\n|;]|(?<=\\)\n){0,200}? `;

/** Each pattern ends where the secret starts, and includes a stem that the prefilter tests. */
const ARGUMENT_PATTERNS = (
  [
    [Strength.literal, String.raw`(?:mysql\w{0,9}|mariadb|7za?|sshpass)${ARGUMENTS}-p(?=\S)`],
    [
      Strength.literal,
      String.raw`(?:sshpass|(?:docker|podman|registry|az|oc|cf|skopeo) login|mongo\w{0,9})${ARGUMENTS}-p[ =]`,
    ],
    [Strength.weak, String.raw`(?<!run [^\n]{0,99})(?:login|mysql\w{0,9})${ARGUMENTS}-p `],
    [Strength.literal, String.raw`redis-cli${ARGUMENTS}(?:-a|AUTH) `],
    [Strength.literal, String.raw`(?:sqlcmd|mosquitto_[ps]ub|(?:un)?zip)${ARGUMENTS}-P ?`],
    [Strength.literal, String.raw`ldap\w{3,9}${ARGUMENTS}-w ?`],
    [Strength.literal, String.raw`openssl${ARGUMENTS}(?:-k |pass:)`],
    [Strength.literal, String.raw`ssh-keygen${ARGUMENTS}-[NP] `],
    [
      Strength.literal,
      String.raw`(?:curl|wget)${ARGUMENTS}(?:-[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:]{0,99}:`,
    ],
    [Strength.random, String.raw`curl${ARGUMENTS}(?:-u ?|--user[ =])(?=["']?[\w-]{16,200}:)`],
    [
      Strength.literal,
      String.raw`(?:--auth[ =]|smbclient${ARGUMENTS}-U ?)["']?[\w.@\\-]{1,60}[:%]`,
    ],
    [
      Strength.literal,
      String.raw`htpasswd -[a-zA-Z]{0,3}b[a-zA-Z]{0,3} (?:\S{0,99}[./]\S{0,99} )?\w{1,60} `,
    ],
    [Strength.literal, String.raw`rabbitmqctl (?:add_user|change_password) \S{1,60} `],
    [Strength.literal, String.raw`(?:sqlplus |sqlldr )\w{1,60}/`],
    [
      Strength.literal,
      String.raw`secrets? (?:set|create|put)${ARGUMENTS}(?:-b|--body|--value)[ =]`,
    ],
    [
      Strength.weak,
      String.raw`(?:--secret-string[ =]|vault login |secrets? set [\w:.-]{1,60}[ =])`,
    ],
    [
      Strength.literal,
      String.raw`(?:echo|printf) (?:-n |["']%s["'] )?(?=\S{1,200} ?\| ?(?:sudo -S|(?:sudo )?chpasswd|[^\n|]{0,99}(?:--password-stdin|--with-token|secrets? (?:set|put|create))))`,
    ],
    [Strength.literal, String.raw`(?:IDENTIFIED(?: WITH \w{1,40})? BY|identified by) (?=["'])`],
    [Strength.weak, String.raw`IDENTIFIED BY `],
    [Strength.weak, String.raw`(?:-[uU]|--user(?:name)?|/u)[ =:][^\s:]{1,60} (?:-[pP] |/p:)`],
    [Strength.weak, String.raw`net user \S{1,60} `],
    [Strength.literal, String.raw`ConvertTo-SecureString (?:-String )?(?=["'])`],
    [Strength.literal, String.raw`wifi connect \S{1,60} password `],
    [Strength.weak, String.raw`(?:[Cc]ontraseña|密码|パスワード|[Пп]ароль)(?: ?[:：=是は] ?| es )`],
    [
      Strength.literal,
      String.raw`(?:PIN|[Pp]in)(?: for [\w -]{1,30}?)?(?: is |: ?| ?= ?)(?=\d{4,8}(?![\w-]|\.\d| is ))`,
    ],
    [
      Strength.weak,
      String.raw`(?:getConnection|mysqli_connect|mysql_connect)\((?:[^,\n]{1,200}, ?){2}(?=["'])`,
    ],
    [Strength.random, String.raw`(?:auth|login|nuget|codecov)${ARGUMENTS}-[tk] `],
    [
      Strength.weak,
      String.raw`(?:[Pp]/[Ww]:? |u(?:ser)?: \S{1,60} p: |https? -a \w{1,60}:|WiFi\.begin\("[^"\n]{1,40}", ?)`,
    ],
    // A user name and a password: `creds: USER / PASSWORD`, `HTTPBasicAuth(USER, PASSWORD)`.
    [
      Strength.weak,
      String.raw`(?:[Ll]og ?in|[Cc]red(?:ential)?s|[Aa]uth|AUTH|[Aa]ccount|user(?:name)?[/:]pass(?:word)?)(?: (?:for|to|on)(?: [\w.-]{1,30}){1,3}?)?(?: with| as| is| are| using)?(?:: | ?= ?| )["'\x60]?[\w.@+-]{2,60}(?::(?!//)| / |(?<=admin|root|AUTH=\w{2,20}|\.[a-z]{2,4})/)`,
    ],
    [
      Strength.weak,
      String.raw`(?:\w{0,20}(?:[Aa]uth|[Cc]redentials?|login)) ?=? ?\(["'][^"'\n]{1,60}["'], ?(?=["'])`,
    ],
  ] as const
).map(([minStrength, source]) => ({
  minStrength,
  pattern: new RegExp(`(?<![a-zA-Z])${source}`, "g"),
}));

/** Finds the secrets that a command takes by position or after a one-letter flag. */
export function* findCommandArguments(text: string, profile: ScanProfile): Generator<Finding> {
  for (const { minStrength, pattern } of ARGUMENT_PATTERNS) {
    let scannedEnd = 0;
    for (const { 0: command, index } of text.matchAll(pattern)) {
      if (index < scannedEnd) continue;
      const value = readValue(text, index + command.length);
      if (/^-|^\d+:\d+$/.test(value.text) && value.text.length < 12) continue;
      if (!isSecretValue(value, minStrength, { ...profile, requiresQuotes: false })) continue;
      scannedEnd = findValueEnd(text, value);
      yield { kind: "password", start: value.start, end: scannedEnd };
    }
  }
}
