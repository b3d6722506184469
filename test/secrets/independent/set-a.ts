// Written without access to the detector. All values are synthetic and derive from `seed`.
const DIGITS = "0123456789";
const LOWERCASE = "abcdefghijklmnopqrstuvwxyz";
const UPPERCASE = LOWERCASE.toUpperCase();
const ALPHANUMERIC = UPPERCASE + LOWERCASE + DIGITS;

/** Returns a mulberry32 PRNG initialized from the FNV-1a hash of `seed`. */
function createRandom(seed) {
  let state = 2166136261;
  for (const character of `a:${seed}`)
    state = Math.imul(state ^ character.codePointAt(0), 16777619);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let value = Math.imul(state ^ (state >>> 15), 1 | state);
    value = (value + Math.imul(value ^ (value >>> 7), 61 | value)) ^ value;
    return ((value ^ (value >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** Returns the samples for `seed`. In a template, `§` marks the position of `secret`. */
export function createSamples(seed) {
  const getRandom = createRandom(seed);
  const pickItem = (items) => items[Math.floor(getRandom() * items.length)];
  const createString = (alphabet, length) =>
    Array.from({ length }, () => pickItem(alphabet)).join("");
  const createBytes = (length) =>
    Buffer.from(Array.from({ length }, () => Math.floor(getRandom() * 256)));
  const createAlnum = (length) => createString(ALPHANUMERIC, length);
  const createLower = (length) => createString(LOWERCASE + DIGITS, length);
  const createUpper = (length) => createString(UPPERCASE + DIGITS, length);
  const createLetters = (length) => createString(UPPERCASE + LOWERCASE, length);
  const createDigits = (length) => createString("123456789", 1) + createString(DIGITS, length - 1);
  const createHex = (length) => createString("0123456789abcdef", length);
  const createUrlSafe = (length) => createString(`${ALPHANUMERIC}-_`, length);
  const createBase64 = (byteCount) => createBytes(byteCount).toString("base64");
  const createUuid = () =>
    `${createHex(8)}-${createHex(4)}-4${createHex(3)}-${pickItem("89ab")}${createHex(3)}-${createHex(12)}`;
  const encodeJson = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const pickWord = () =>
    pickItem([
      "harbor",
      "maple",
      "falcon",
      "copper",
      "winter",
      "orchid",
      "tango",
      "walrus",
      "meadow",
      "rocket",
      "pepper",
      "glacier",
    ]);
  const createHumanPassword = () =>
    pickWord().replace(/^./, (initial) => initial.toUpperCase()) +
    createDigits(pickItem([2, 4])) +
    pickItem("!#$*");
  const createPassword = (length) =>
    createAlnum(4) +
    pickItem("!#%^*") +
    createAlnum(length - 9) +
    pickItem("!#%^*") +
    createDigits(1) +
    createAlnum(2);
  const createJwt = (claims) =>
    `${encodeJson({ alg: "HS256", typ: "JWT" })}.${encodeJson(claims)}.`;
  const createPem = (
    name,
    introduction,
    label,
    headerHex,
    byteCount,
    lineLength = 64,
    separator = "\n",
  ) => {
    const lines = Buffer.concat([Buffer.from(headerHex, "hex"), createBytes(byteCount)])
      .toString("base64")
      .match(new RegExp(`.{1,${lineLength}}`, "g"));
    const body = lines.join(separator);
    const prefixLength = Math.ceil((headerHex.length * 2) / 3);
    return [
      name,
      `${introduction}-----BEGIN ${label}-----${separator}${body.slice(0, prefixLength)}§${separator}-----END ${label}-----`,
      body.slice(prefixLength),
    ];
  };

  const providers = [
    [
      "anthropic-api",
      "eval runner still uses sk-ant-api03-§, move it to the vault",
      `${createUrlSafe(93)}AA`,
    ],
    ["anthropic-oauth", "setup printed `sk-ant-oat01-§` and exited", `${createUrlSafe(93)}AA`],
    [
      "openai-project",
      "embeddings job gets 429 with sk-proj-§",
      `${createUrlSafe(74)}T3BlbkFJ${createUrlSafe(74)}`,
    ],
    [
      "openai-legacy",
      'old notebook has "sk-§" hardcoded',
      `${createAlnum(20)}T3BlbkFJ${createAlnum(20)}`,
    ],
    ["openrouter", "try the cheaper models via sk-or-v1-§ tomorrow", createHex(64)],
    ["xai", "Grok trial (xai-§) expires Friday", createAlnum(80)],
    ["groq", "transcription works with gsk_§.", `${createAlnum(20)}WGdyb3FY${createAlnum(24)}`],
    ["huggingface", "gated repo needs hf_§ to download", createLetters(34)],
    ["replicate", "image demo: r8_§", createAlnum(37)],
    ["perplexity", "Sam sent 'pplx-§' for the search spike", createAlnum(48)],
    ["github-classic", "revoke ghp_§ after the migration", createAlnum(36)],
    [
      "github-fine-grained",
      "release bot uses github_pat_§ (contents: write)",
      `11${createUpper(7)}0${createAlnum(12)}_${createAlnum(59)}`,
    ],
    ["github-installation", "CI log leaked ghs_§ in step 4", createAlnum(36)],
    ["gitlab-personal", "mirror job: `glpat-§`", createUrlSafe(20)],
    ["gitlab-runner", "register the new runner with glrt-§", createUrlSafe(20)],
    [
      "slack-bot",
      "standup bot is xoxb-§, needs chat:write",
      `${createDigits(13)}-${createDigits(13)}-${createAlnum(24)}`,
    ],
    [
      "slack-app",
      "socket mode wants xapp-1-§",
      `A${createUpper(10)}-${createDigits(13)}-${createHex(64)}`,
    ],
    [
      "slack-webhook",
      `alerts go to https://hooks.slack.com/services/T${createUpper(10)}/B${createUpper(10)}/§`,
      createAlnum(24),
    ],
    ["stripe-live", "why is sk_live_§ in the staging config?", `51${createAlnum(97)}`],
    ["stripe-webhook", "stripe listen gave me whsec_§ for local runs", createHex(64)],
    ["pypi", "publish with pypi-AgEIcHlwaS5vcmc§ until OIDC is ready", createUrlSafe(150)],
    ["npm", "npm_§ expires on the 30th", createAlnum(36)],
    ["google-api", "maps widget loads with AIzaSy§; restrict the referrer", createUrlSafe(33)],
    ["google-client", "OAuth client for staging (GOCSPX-§)", createUrlSafe(28)],
    [
      "sendgrid",
      "mailer fails with SG.§ since Monday",
      `${createUrlSafe(22)}.${createUrlSafe(43)}`,
    ],
    ["mailgun", "Mailgun sandbox: key-§", createHex(32)],
    ["mailchimp", "newsletter sync uses §-us14", createHex(32)],
    ["digitalocean", "droplet cleanup script has dop_v1_§ inline", createHex(64)],
    ["shopify-admin", "dev store → shpat_§", createHex(32)],
    ["square", "POS integration sq0atp-§ stopped working", createUrlSafe(22)],
    ["linear", "import issues using `lin_api_§`", createAlnum(40)],
    ["notion", "docs sync integration is ntn_§", createDigits(11) + createAlnum(35)],
    ["airtable", "roadmap base is readable with pat§", `${createAlnum(14)}.${createHex(64)}`],
    ["databricks", "warehouse query runs as dapi§", createHex(32)],
    ["doppler", "prod config: dp.st.prd.§", createAlnum(43)],
    ["vault", "got hvs.§ from ops, valid for 8h", `CAESI${createUrlSafe(90)}`],
    ["grafana-service", "dashboards provisioned by glsa_§", `${createAlnum(32)}_${createHex(8)}`],
    ["new-relic", "NerdGraph call with NRAK-§ returns 403", createUpper(27)],
    ["sentry-user", "source map upload (sntryu_§) is too broadly scoped", createHex(64)],
    ["postman", "collection runner uses PMAK-§", `${createHex(24)}-${createHex(34)}`],
    ["pulumi", "stack import worked with pul-§", createHex(40)],
    ["planetscale", "branch credentials: pscale_pw_§", createUrlSafe(43)],
    ["supabase-personal", 'link the project with "sbp_§"', createHex(40)],
    [
      "tailscale",
      "new nodes join with tskey-auth-§",
      `k${createAlnum(10)}CNTRL-${createAlnum(33)}`,
    ],
    ["docker-hub", "pull limit went away after using dckr_pat_§", createUrlSafe(27)],
    ["telegram", `pager bot is ${createDigits(10)}:§`, `AA${createUrlSafe(33)}`],
    [
      "discord-bot",
      "mod bot logs in with §",
      `${Buffer.from(`1${createDigits(18)}`).toString("base64url")}.G${createUrlSafe(5)}.${createUrlSafe(38)}`,
    ],
    [
      "atlassian",
      "Jira export script needs ATATT3xFfGF0§",
      `${createUrlSafe(171)}=${createHex(8).toUpperCase()}`,
    ],
    ["figma", "icon export: figd_§ (read only)", createUrlSafe(40)],
    ["resend", "switch the welcome email to re_§", `${createAlnum(8)}_${createAlnum(24)}`],
    ["rubygems", "gem push used rubygems_§ last time", createHex(48)],
    ["netlify", "preview deploys run on nfp_§", createAlnum(36)],
    ["render", "restart the worker through the API, rnd_§", createAlnum(28)],
    ["pinecone", "index rebuild: `pcsk_§`", `${createAlnum(6)}_${createAlnum(63)}`],
    ["langsmith", "traces show up with lsv2_pt_§", `${createHex(32)}_${createHex(10)}`],
    ["tavily", "agent search is on tvly-dev-§ for now", createAlnum(32)],
    ["brevo", "marketing gave us xkeysib-§", `${createHex(64)}-${createAlnum(16)}`],
    ["sonarqube", "scanner authenticates with sqp_§", createHex(40)],
    ["buildkite", "list builds using bkua_§", createHex(40)],
    ["hubspot", "CRM private app pat-na1-§ lacks the contacts scope", createUuid()],
    ["duffel", "flight search sandbox (duffel_test_§)", createUrlSafe(43)],
    ["readme", "docs upload: rdme_§", createLower(70)],
    ["xata", "migrate off xau_§ before June", createAlnum(33)],
    [
      "terraform-cloud",
      "remote state works with §",
      `${createAlnum(14)}.atlasv1.${createAlnum(67)}`,
    ],
    ["invented-quillbase", "vendor sent qb_live_§ for the pilot", createAlnum(32)],
    ["invented-norvex", "Norvex API key is `nvx-§`", createHex(40)],
    ["invented-parcelo", "label printing 401s with prcl_sk_§", createUrlSafe(43)],
    ["invented-tidewell", "use twl.v2.§ to call the ingest endpoint", createAlnum(44)],
  ];

  const configuration = [
    ["aws-configure", "aws configure set aws_secret_access_key §", createBase64(30)],
    ["aws-export", "export AWS_SECRET_ACCESS_KEY=§", createBase64(30)],
    ["azure-openai", "AZURE_OPENAI_KEY=§ for the eastus deployment", createHex(32)],
    ["rails-base", "SECRET_KEY_BASE=§", createHex(128)],
    ["db-pass", "staging needs DB_PASS=§ in .env", createHumanPassword()],
    ["api-key-label", "Weather service API key: §", createHex(32)],
    ["token-flag", "vercel deploy --prod --token §", createAlnum(24)],
    [
      "basic-header",
      "Authorization: Basic §",
      Buffer.from(`deploy:${createAlnum(14)}`).toString("base64"),
    ],
    [
      "bearer-curl",
      'curl -H "Authorization: Bearer §" https://api.example.com/v1/zones',
      createUrlSafe(40),
    ],
    [
      "api-key-header",
      "repro: curl -H 'X-API-Key: §' https://api.example.com/orders",
      createAlnum(32),
    ],
    ["postgres-url", "postgres://app:§@db.example.com:5432/orders", createAlnum(18)],
    [
      "url-at-sign",
      "mysql://root:§@db.example.com/shop fails to parse",
      `${createAlnum(6)}@${createAlnum(7)}`,
    ],
    [
      "url-slash",
      "broker is amqps://worker:§@mq.example.com/prod",
      `${createAlnum(9)}/${createAlnum(10)}`,
    ],
    ["redis-url", "REDIS_URL=redis://:§@cache.example.com:6379/0", createAlnum(32)],
    [
      "mongodb-url",
      "connect to `mongodb+srv://admin:§@cluster0.example.net/app?retryWrites=true`",
      createAlnum(16),
    ],
    [
      "ado-connection",
      "Server=tcp:sql.example.com,1433;Database=crm;User Id=sa;Password=§;Encrypt=True",
      createPassword(16),
    ],
    [
      "azure-storage",
      "DefaultEndpointsProtocol=https;AccountName=assets;AccountKey=§;EndpointSuffix=core.windows.net",
      createBase64(64),
    ],
    [
      "query-api-key",
      "GET https://api.example.com/v3/movie/550?api_key=§&language=en",
      createHex(32),
    ],
    ["json-client-secret", '{"client_id": "billing-web", "client_secret": "§"}', createUrlSafe(48)],
    ["yaml-password", "database:\n  user: reports\n  password: §\n  pool: 5", createPassword(14)],
    ["javascript-constant", "const apiKey = '§'; // TODO move to env", createAlnum(32)],
    [
      "django-secret",
      "SECRET_KEY = 'django-insecure-§'",
      createString(`${LOWERCASE}${DIGITS}!@#$%^&*(-_=+)`, 50),
    ],
    ["jwt-secret", 'JWT_SECRET="§"', createBase64(32)],
    ["twilio-env", "set TWILIO_AUTH_TOKEN=§ on the worker", createHex(32)],
    ["datadog-env", "docker run -e DD_API_KEY=§ datadog/agent:7", createHex(32)],
    ["heroku-env", "HEROKU_API_KEY=§", createUuid()],
    ["pgpassword", "PGPASSWORD=§ psql -h db.example.com -U readonly", createAlnum(14)],
    ["mysql-flag", "mysql -u root -p§ -h db.example.com", createAlnum(12)],
    ["docker-login", "docker login -u ci -p § registry.example.com", createAlnum(24)],
    [
      "curl-user",
      "curl -u elastic:§ https://search.example.com:9200/_cat/indices",
      createAlnum(20),
    ],
    ["npmrc", "//npm.example.com/:_authToken=§", createUuid()],
    ["spring-property", "spring.datasource.password=§", createHumanPassword()],
    ["terraform-variable", 'db_master_password = "§"', createPassword(20)],
    [
      "kubectl-literal",
      "kubectl create secret generic db --from-literal=password=§",
      createAlnum(16),
    ],
    ["laravel-key", "APP_KEY=base64:§", createBase64(32)],
    ["git-remote", "git clone https://oauth2:§@git.example.com/team/app.git", createUrlSafe(20)],
    ["cookie-header", "Cookie: sessionid=§; theme=dark", createLower(32)],
    ["encryption-key", "ENCRYPTION_KEY=§ must match on both replicas", createHex(64)],
    ["python-argument", 'client = Client(api_key="§", timeout=30)', createAlnum(40)],
    ["gh-secret", 'gh secret set DEPLOY_TOKEN --body "§"', createAlnum(36)],
    ["smtp-pass", "SMTP_USER=mailer SMTP_PASS=§ npm run digest", createString(LOWERCASE, 16)],
    ["client-secret-flag", "oauth2-proxy --client-id=dashboard --client-secret=§", createAlnum(32)],
    ["sql-user", "CREATE USER metabase WITH PASSWORD '§';", createPassword(15)],
    [
      "jdbc-query",
      "jdbc:postgresql://db.example.com/app?user=etl&password=§&ssl=true",
      createAlnum(15),
    ],
    ["powershell-env", '$env:COHERE_API_KEY = "§"', createAlnum(40)],
    [
      "compose-list",
      "environment:\n  - POSTGRES_PASSWORD=§\n  - POSTGRES_DB=app",
      pickWord() + createDigits(4),
    ],
    ["token-header", "Authorization: Token §", createHex(40)],
    [
      "azure-sas",
      "https://assets.example.net/backups/db.bak?sv=2024-11-04&sp=r&sig=§",
      encodeURIComponent(createBase64(32)),
    ],
    [
      "xml-password",
      "<server><id>nexus</id><username>ci</username><password>§</password></server>",
      createAlnum(16),
    ],
    ["redis-cli", "redis-cli -h cache.example.com -a § ping", createAlnum(24)],
    ["dockerfile-env", "ENV MISTRAL_API_KEY §", createAlnum(32)],
    ["refresh-token-log", "log shows refresh_token=§ expires_in=3600", createUrlSafe(56)],
  ];

  const prose = [
    ["password-is", "the staging password is §", createHumanPassword()],
    ["password-for", "password for the Grafana admin is §, change it later", createPassword(14)],
    ["password-colon", "guest wifi password: §", pickWord() + pickWord() + createDigits(2)],
    ["changed-to", "changed the root password to § this morning", createPassword(16)],
    ["with-password", "log in as qa@example.com with password §", createHumanPassword()],
    ["pw-label", "router admin pw: §", createAlnum(12)],
    ["quoted-password", 'the zip password is "§"', createHumanPassword()],
    ["backtick-password", "temporary password `§` works until Monday", createAlnum(14)],
    [
      "passphrase",
      "backup passphrase is §",
      `${pickWord()}-${pickWord()}-${pickWord()}-${createDigits(2)}`,
    ],
    ["user-pass", "SFTP user: acme, pass: §", createPassword(12)],
    ["credentials-pair", "Jenkins creds: admin / §", createHumanPassword()],
    ["new-password", "new DB password § (rotated today)", createPassword(18)],
    ["token-is", "the deploy token is §.", createAlnum(32)],
    ["secret-is", "webhook signing secret is § according to Priya", createHex(40)],
    [
      "password-parentheses",
      "demo account is demo@example.com (password §)",
      createHumanPassword(),
    ],
  ];

  const miscellany = [
    createPem(
      "pem-ed25519",
      "signing key:\n",
      "PRIVATE KEY",
      "302e020100300506032b657004220420",
      32,
    ),
    createPem("pem-rsa", "", "RSA PRIVATE KEY", "308204a40201000282010100", 1180),
    createPem("pem-ec", "for the staging issuer\n", "EC PRIVATE KEY", "30770201010420", 114),
    createPem(
      "pem-openssh",
      "deploy key\n",
      "OPENSSH PRIVATE KEY",
      Buffer.from("openssh-key-v1\0").toString("hex"),
      240,
      70,
    ),
    createPem(
      "pem-single-line",
      "pasted from the pod: ",
      "PRIVATE KEY",
      "302e020100300506032b657004220420",
      32,
      64,
      " ",
    ),
    [
      "jwt",
      `this one is rejected as expired: ${createJwt({ sub: createUuid(), exp: 1790000000 })}§`,
      createUrlSafe(43),
    ],
    [
      "age-key",
      "sops decrypts with AGE-SECRET-KEY-1§",
      createString("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58),
    ],
    ["wireguard", "[Interface]\nPrivateKey = §\nAddress = 10.8.0.2/32", createBase64(32)],
    ["ethereum-key", "deployer private key 0x§", createHex(64)],
    [
      "totp-uri",
      "otpauth://totp/Acme:ops?secret=§&issuer=Acme",
      createString(`${UPPERCASE}234567`, 32),
    ],
    ["netrc", "machine api.example.com login ci password §", createAlnum(20)],
    [
      "docker-auth",
      '{"auths":{"registry.example.com":{"auth":"§"}}}',
      Buffer.from(`ci:${createAlnum(24)}`).toString("base64"),
    ],
    [
      "discord-webhook",
      `build notices: https://discord.com/api/webhooks/${createDigits(19)}/§`,
      createUrlSafe(68),
    ],
    ["vault-unseal", "Unseal Key 1: §", createBase64(33)],
    [
      "kubeadm",
      "kubeadm join cluster.example.com:6443 --token §",
      `${createLower(6)}.${createLower(16)}`,
    ],
  ];

  const others = Object.entries({
    "commit-full": `regression started in ${createHex(40)}`,
    "commit-short": `cherry-pick ${createHex(7)} onto release/2.4`,
    "commit-range": `git diff ${createHex(12)}..${createHex(12)} -- src/auth`,
    "commit-token-fix": `token refresh was fixed in ${createHex(40)}`,
    "commit-backticks": `revert \`${createHex(40)}\` (broke password reset)`,
    "commit-url": `https://github.com/acme/web/commit/${createHex(40)}`,
    "commit-action": `uses: actions/checkout@${createHex(40)} # v5`,
    "commit-env": `GIT_SHA=${createHex(40)}`,
    "uuid-request": `request ${createUuid()} timed out`,
    "uuid-tenant": `AZURE_TENANT_ID=${createUuid()}`,
    "uuid-uppercase": `simulator ${createUuid().toUpperCase()} will not boot`,
    "uuid-json": `{"userId": "${createUuid()}", "role": "viewer"}`,
    "uuid-path": `DELETE /api/tokens/${createUuid()} returns 500`,
    "entry-capture": `duplicate of CAP-${createHex(8)}`,
    "entry-override": `OVR-${createHex(8)} overrides the token budget check`,
    "entry-record": `secret rotation: REC-${createHex(8)}`,
    "entry-list": `merge CAP-${createHex(8)}, CAP-${createHex(8)} and REC-${createHex(8)}`,
    "integrity-npm": `"integrity": "sha512-${createBase64(64)}"`,
    "integrity-sri": `<script src="/app.js" integrity="sha384-${createBase64(48)}"></script>`,
    "integrity-go": `golang.org/x/oauth2 v0.30.0 h1:${createBase64(32)}`,
    "integrity-docker": `pin node:26-slim@sha256:${createHex(64)}`,
    "integrity-pip": `requests==2.32.3 --hash=sha256:${createHex(64)}`,
    "integrity-sum": `${createHex(64)}  release-linux-amd64.tar.gz`,
    "integrity-md5": `md5 of the dump is ${createHex(32)}`,
    "path-source": "split src/features/authentication/providers/OAuth2TokenRefreshScheduler.ts",
    "path-java":
      "services/billing/src/main/java/com/acme/billing/v2/InvoiceReconciliationService.java is 3k lines",
    "path-secret-mount": "token is mounted at /var/run/secrets/kubernetes.io/serviceaccount/token",
    "path-password-file": "POSTGRES_PASSWORD_FILE=/run/secrets/db_password",
    "path-private-key": "private key: ~/.ssh/id_ed25519_deploy",
    "path-windows":
      "C:\\Users\\dev\\AppData\\Local\\Programs\\Python\\Python313\\Scripts is missing from PATH",
    "path-bundle": `dist/assets/vendor-${createAlnum(8)}.js is 900 kB`,
    "path-migration": "db/migrate/20260314093012_add_api_key_digest_to_users.rb locks the table",
    "path-credentials": "GOOGLE_APPLICATION_CREDENTIALS=./config/service-account.json",
    "path-pnpm":
      "node_modules/.pnpm/@aws-sdk+credential-provider-node@3.840.0/node_modules is huge",
    "identifier-camel": "rename getUserAccessTokenFromSessionStorage",
    "identifier-digits": "convertUtf8ToBase64UrlWithoutPadding allocates twice",
    "identifier-snake": "drop index_oauth_access_tokens_on_resource_owner_id",
    "identifier-kebab": "remove the enable-new-checkout-flow-v2-rollout flag",
    "identifier-constant": "MAX_REFRESH_TOKEN_LIFETIME_SECONDS should be configurable",
    "identifier-sk": "the sk-learn-pipeline-refactor branch can go",
    "identifier-hf": "hf_hub_download ignores the proxy setting",
    "identifier-npm": "npm_config_user_agent tells us the package manager",
    "identifier-pypi": "pypi-publish-workflow needs id-token: write",
    "class-spring": "AbstractAuthenticationProcessingFilter swallows the exception",
    "class-digits": "replace Pbkdf2PasswordEncoder with Argon2PasswordEncoder",
    "test-python": "tests/test_auth.py::test_expired_token_returns_401 is flaky",
    "test-go": "TestParseJWT_InvalidSignature_Returns403 fails on arm64",
    "url-docs":
      "https://docs.example.com/en/authentication/managing-your-personal-access-tokens#creating-a-token",
    "url-run": `see https://github.com/acme/web/actions/runs/${createDigits(11)}/job/${createDigits(11)}`,
    "url-query": "https://example.com/search?q=reset+password&sort=updated&page=2",
    "url-database": "postgres://localhost:5432/app_development",
    "url-ssh": "remote should be ssh://git@git.example.com:2222/team/secrets-operator.git",
    "url-scope": "https://registry.example.com:4873/@acme/design-tokens returns 404",
    "url-document": `spec: https://docs.google.com/document/d/1${createUrlSafe(43)}/edit`,
    "version-package": "bump jsonwebtoken@9.0.2 and next-auth@5.0.0-beta.25",
    "version-go": `go get example.com/lib@v0.0.0-20260112083015-${createHex(12)}`,
    "version-dependency": '"js-tokens": "^9.0.1"',
    "stack-node": "at TokenService.verifyAccessToken (/app/dist/auth/token.service.js:88:17)",
    "stack-java":
      "at org.springframework.security.web.FilterChainProxy$VirtualFilterChain.doFilter(FilterChainProxy.java:374)",
    "stack-python": 'File "/srv/app/auth/password.py", line 42, in check_password_hash',
    "env-name": "document STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET in the README",
    "placeholder-angle": "OPENAI_API_KEY=<your-key-here>",
    "placeholder-variable":
      'curl -H "Authorization: Bearer $GITHUB_TOKEN" https://api.example.com/user',
    "placeholder-actions": "NPM_TOKEN: ${{ secrets.NPM_TOKEN }}",
    "placeholder-url": "postgres://app:${DB_PASSWORD}@db:5432/app",
    "placeholder-asterisks": "log now prints password=********",
    "placeholder-ellipsis": "keys look like sk-ant-... or ghp_...",
    "placeholder-uppercase": "run it with --token YOUR_TOKEN",
    "code-environment": "const apiKey = process.env.MAPS_API_KEY;",
    "code-call": "token = await fetchAccessToken(scope)",
    "code-type": "interface Login { username: string; password: string }",
    "code-member": "password: req.body.password is never validated",
    "config-max-tokens": "set max_tokens=4096 for the summarizer",
    "config-ttl": "ACCESS_TOKEN_TTL=15m",
    "config-token-url": "TOKEN_URL=https://auth.example.com/oauth2/token",
    "config-secret-name": "secretName: wildcard-example-com-tls",
    "config-cache-key": "cache key: linux-node26-pnpm-v3",
    "config-boolean": "PasswordAuthentication no in sshd_config",
    "flag-stdin": "use docker login --password-stdin instead",
    "flag-port": "docker run -p 8080:80 -u 1000:1000 nginx",
    "resource-pod": `pod auth-service-${createHex(10)}-${createLower(5)} is in CrashLoopBackOff`,
    "resource-instance": `terminate i-0${createHex(16)} after the snapshot`,
    "resource-arn": "arn:aws:iam::123456789012:role/GitHubActionsDeployRole",
    "resource-trace": `traceparent: 00-${createHex(32)}-${createHex(16)}-01`,
    "resource-customer": `refund customer cus_${createAlnum(14)}`,
  }).map(([name, text]) => ({ name, text }));

  const sentences = [
    "the token expires after 15 minutes",
    "the password is required on the second screen",
    "password is hashed with bcrypt before insert",
    "rotate the API key before the contractor leaves",
    "the secret is stored in 1Password",
    "API key: ask Dana in the platform team",
    "token: expired, need to request a new one",
    "password reset emails land in spam",
    "we use Bearer authentication everywhere except webhooks",
    "Basic authentication is deprecated for this endpoint",
    "the key is to keep transactions short",
    "primary key is customer_id, not email",
    "the tokenizer drops trailing whitespace",
    "prompt is 12000 tokens, trim the examples",
    "SyntaxError: Unexpected token } in JSON at position 214",
    "design tokens need a dark variant",
    "never log the Authorization header",
    "password must be 12+ characters",
    "the token is base64-encoded, not encrypted",
    "secret scanning flagged a fixture again",
    'change the password field to type="password"',
    "pass the token to refreshSession()",
    "CSRF token mismatch after the Safari update",
    "the private key never leaves the HSM",
    "refresh tokens are single-use now",
    "the password was changed yesterday",
    "secrets: move them out of the Helm values",
    "the API key is read-only, so uploads fail",
    "token bucket refills at 100/s",
    "first pass: rename files, second pass: fix imports",
    'FATAL: password authentication failed for user "postgres"',
    "the --token flag should override the config file",
    "key takeaway: retries hide the real latency",
    "add a show/hide password toggle",
    "the signing key is RSA-2048, move to Ed25519",
    "client secret expires 2026-11-30",
    "the password for staging is in the team vault",
    "auth: switch from cookies to short-lived JWTs",
    "credentials are cached for an hour",
    "store the token in localStorage? probably not",
    "fix(token): handle clock skew",
    "sort object keys before hashing",
    "is the webhook secret per-endpoint or per-account?",
    "password rotation is tracked in SEC-1482",
  ];
  others.push(...sentences.map((text, index) => ({ name: `sentence-${index + 1}`, text })));

  const secrets = Object.entries({ provider: providers, configuration, prose, miscellany }).flatMap(
    ([category, rows]) =>
      rows.map(([name, template, secret]) => ({
        name: `${category}/${name}`,
        text: template.replace("§", () => secret),
        secret,
      })),
  );
  return { secrets, others };
}
