// Written without access to the detector. All values are synthetic and derive from `seed`.
import { createHash } from "node:crypto";

const DIGITS = "0123456789";
const LOWERCASE = "abcdefghijklmnopqrstuvwxyz";
const UPPERCASE = LOWERCASE.toUpperCase();
const ALPHANUMERIC = UPPERCASE + LOWERCASE + DIGITS;

/** Returns the samples for `seed`. In a template, `§` marks the position of `secret`. */
export function createSamples(seed) {
  let counter = 0;
  // PRNG: SHAKE256 of `seed` and `counter`.
  const createBytes = (outputLength) =>
    createHash("shake256", { outputLength }).update(`b:${seed}:${counter++}`).digest();
  const pickItem = (items) => items[createBytes(4).readUInt32BE() % items.length];
  const createString = (alphabet, length) =>
    Array.from({ length }, () => pickItem(alphabet)).join("");
  const createAlnum = (length) => createString(ALPHANUMERIC, length);
  const createLower = (length) => createString(LOWERCASE + DIGITS, length);
  const createUpper = (length) => createString(UPPERCASE + DIGITS, length);
  const createDigits = (length) => createString("123456789", 1) + createString(DIGITS, length - 1);
  const createHex = (length) => createString("0123456789abcdef", length);
  const createUrlSafe = (length) => createString(`${ALPHANUMERIC}-_`, length);
  const createBase64 = (byteCount) => createBytes(byteCount).toString("base64");
  const createUuid = () =>
    `${createHex(8)}-${createHex(4)}-4${createHex(3)}-${pickItem("89ab")}${createHex(3)}-${createHex(12)}`;
  const encodeJson = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const pickWord = () =>
    pickItem([
      "autumn",
      "badger",
      "cobalt",
      "dragon",
      "espresso",
      "fjord",
      "guitar",
      "lantern",
      "mango",
      "nebula",
      "otter",
      "violet",
    ]);
  const pickCapitalizedWord = () => pickWord().replace(/^./, (initial) => initial.toUpperCase());
  const createHumanPassword = () =>
    pickItem([
      `${pickCapitalizedWord()}@${createDigits(4)}`,
      `${pickCapitalizedWord()}${pickCapitalizedWord()}${createDigits(2)}`,
      `${pickCapitalizedWord().replace("o", "0").replace("e", "3")}_${pickWord()}${createDigits(1)}!`,
    ]);
  const createPassword = (length) =>
    createAlnum(2) +
    createDigits(1) +
    pickItem("!#$%&*") +
    createString(`${ALPHANUMERIC}!#%*`, length - 6) +
    createAlnum(2);
  const createPemBody = (byteCount, separator) =>
    createBase64(byteCount)
      .match(/.{1,64}/g)
      .join(separator);

  const providers = [
    [
      "anthropic-admin",
      "usage report only works with the admin one (sk-ant-admin01-§)",
      `${createUrlSafe(93)}AA`,
    ],
    ["openai-service", "Error: Incorrect API key provided: sk-svcacct-§.", createUrlSafe(156)],
    ["deepseek", "DeepSeek account has $5 left, sk-§", createHex(32)],
    ["cerebras", "benchmark Cerebras with `csk-§`", createLower(48)],
    ["fireworks", "fw_§ is the one for the fine-tune", createAlnum(24)],
    ["nvidia", "NIM endpoint accepts nvapi-§", createUrlSafe(64)],
    ["elevenlabs", "voiceover script → sk_§", createHex(48)],
    ["voyage", 'reranker uses "pa-§" in dev', createUrlSafe(43)],
    ["jina", "reader quota is used up on jina_§", createHex(32) + createUrlSafe(28)],
    ["firecrawl", "crawl the docs with fc-§ next week", createHex(32)],
    ["together", "Together: tgp_v1_§", createUrlSafe(43)],
    ["github-oauth", "gh auth status -t shows gho_§", createAlnum(36)],
    ["github-refresh", "refreshing with ghr_§ gives bad_refresh_token", createAlnum(76)],
    ["gitlab-deploy", "registry pulls use [gldt-§]", createUrlSafe(20)],
    ["gitlab-trigger", "nightly pipeline is triggered by glptt-§", createHex(40)],
    [
      "bitbucket",
      "Bitbucket sync still on ATBB§, replace it",
      createAlnum(24) + createHex(8).toUpperCase(),
    ],
    [
      "slack-user",
      "export script runs as 'xoxp-§'",
      `${createDigits(12)}-${createDigits(12)}-${createDigits(13)}-${createHex(32)}`,
    ],
    ["stripe-restricted", "finance dashboard reads charges with rk_live_§", `51${createAlnum(97)}`],
    ["stripe-test", "checkout e2e: `sk_test_§`", createAlnum(24)],
    ["svix", "Clerk webhooks are signed with whsec_§", createBase64(24)],
    ["google-access", "gcloud printed ya29.§ and it still 403s", `a0A${createUrlSafe(190)}`],
    ["google-refresh", "calendar sync persists 1//0§ in the DB", createUrlSafe(100)],
    [
      "firebase-server",
      "legacy push sender AAAA§",
      `${createUrlSafe(7)}:APA91b${createUrlSafe(134)}`,
    ],
    [
      "azure-entra",
      "app registration secret § runs out in May",
      `${createAlnum(3)}8Q~${createString(`${ALPHANUMERIC}_~.-`, 33)}a`,
    ],
    [
      "aws-pair",
      `backup user is AKIA${createString(`${UPPERCASE}234567`, 16)} / §`,
      createBase64(30),
    ],
    ["fly", "deploys use FlyV1 fm2_§", `lJPE${createBase64(180)}`],
    ["heroku", "dyno scaler has HRKU-§ baked in", `AA${createUrlSafe(58)}`],
    ["neon", "branch per PR with napi_§", createLower(64)],
    [
      "supabase-secret",
      "edge function needs sb_secret_§, not the publishable one",
      `${createAlnum(22)}_${createAlnum(8)}`,
    ],
    ["aiven", "Kafka admin login AVNS_§", createUrlSafe(19)],
    ["circleci", "rerun workflows with CCIPAT_§", `${createAlnum(22)}_${createHex(40)}`],
    ["jfrog", "Artifactory upload (AKCp§) is denied", createAlnum(69)],
    ["crates", "cargo publish worked with cio§", createAlnum(32)],
    ["nuget", "NuGet push: oy2§", createLower(43)],
    ["clojars", "lein deploy prompts, paste CLOJARS_§", createHex(60)],
    [
      "grafana-cloud",
      "remote_write uses glc_§",
      Buffer.from(
        JSON.stringify({ o: createDigits(6), n: "metrics", k: createAlnum(24) }),
      ).toString("base64"),
    ],
    [
      "dynatrace",
      "metrics ingest dt0c01.§ has the wrong scope",
      `${createUpper(24)}.${createUpper(64)}`,
    ],
    ["posthog-personal", "export cohorts with phx_§!", createAlnum(47)],
    ["launchdarkly", "LaunchDarkly access token api-§ belongs to Alex", createUuid()],
    [
      "mapbox-secret",
      `tileset uploads: sk.${encodeJson({ u: "acme", a: createLower(25) })}.§`,
      createUrlSafe(22),
    ],
    ["dropbox", "short-lived one is sl.§", createUrlSafe(136)],
    ["facebook", "page posts work with EAA§", createAlnum(180)],
    [
      "twitter",
      "timeline fetch: AAAAAAAAAAAAAAAAAAAAA§",
      `${createAlnum(30)}%2B${createAlnum(12)}%3D${createAlnum(50)}`,
    ],
    ["contentful", 'content migration needs "CFPAT-§"', createUrlSafe(43)],
    ["typeform", "survey export, tfp_§", `${createAlnum(44)}_${createAlnum(14)}`],
    ["shippo", "labels are billed to shippo_live_§", createHex(40)],
    ["easypost", "tracking webhooks registered with EZAK§", createAlnum(54)],
    ["flutterwave", "payouts use FLWSECK-§-X", createHex(32)],
    [
      "paddle",
      "billing sandbox pdl_sdbx_apikey_§",
      `${createLower(26)}_${createAlnum(22)}_${createAlnum(3)}`,
    ],
    [
      "mercado-pago",
      "Mercado Pago prod is APP_USR-§",
      `${createDigits(16)}-031412-${createHex(32)}-${createDigits(9)}`,
    ],
    ["woocommerce", "store REST consumer secret cs_§", createHex(40)],
    ["klaviyo", "Klaviyo private key (pk_§) from marketing", createHex(34)],
    ["mailersend", "transactional mail: mlsn.§", createHex(64)],
    ["prefect", "worker logs in with pnu_§", createAlnum(36)],
    ["sourcegraph", "batch changes run under sgp_§", `${createHex(16)}_${createHex(40)}`],
    [
      "onepassword",
      "service account ops_§ is read only",
      encodeJson({ signInAddress: "example.com", secretKey: createUpper(34), srpX: createHex(64) }),
    ],
    ["apify", "scraper → `apify_api_§`", createAlnum(36)],
    ["trigger", "background jobs: tr_prod_§", createAlnum(20)],
    ["vercel-blob", "uploads go through vercel_blob_rw_§", `${createAlnum(16)}_${createAlnum(30)}`],
    ["okta", "Okta API token 00§ goes inactive after 30 days", createUrlSafe(40)],
    ["openshift", "console gave me sha256~§ to log in", createUrlSafe(43)],
    ["clickup", "ClickUp import uses pk_§", `${createDigits(8)}_${createUpper(32)}`],
    ["asana", "Asana PAT 2/§", `${createDigits(16)}/${createDigits(16)}:${createHex(32)}`],
    ["invented-lumora", "support says to retry with lmr_pat_§", createAlnum(40)],
    ["invented-fennick", 'Fennick sandbox ("fnk-test-§") is rate limited', createAlnum(30)],
    ["invented-orbital", "ORB1-§ is our production key", createUpper(36)],
    ["invented-kestrio", "geocoder accepts kst_secret_§, the public one fails", createHex(48)],
  ];

  const configuration = [
    ["aws-ini", "[staging]\nregion = eu-west-1\naws_secret_access_key = §", createBase64(30)],
    ["aws-sts-json", '"SessionToken": "§",', `IQoJb3JpZ2luX2Vj${createBase64(240)}`],
    ["nextauth", "add NEXTAUTH_SECRET=§ to the preview env", createBase64(32)],
    ["rails-master", "heroku config:set RAILS_MASTER_KEY=§", createHex(32)],
    ["algolia", "ALGOLIA_ADMIN_KEY='§'", createHex(32)],
    ["mysql-pwd", "MYSQL_PWD=§ mysqldump shop > shop.sql", createHumanPassword()],
    ["restic", 'export RESTIC_PASSWORD="§"', createPassword(22)],
    ["fish-variable", "set -gx CLOUDFLARE_API_TOKEN §", createUrlSafe(40)],
    ["windows-setx", 'setx DEEPL_AUTH_KEY "§:fx"', createUuid()],
    ["github-env", "env:\n  CODECOV_TOKEN: §", createUuid()],
    ["kubernetes-env", '- name: DB_PASSWORD\n  value: "§"', createAlnum(18)],
    [
      "kubernetes-data",
      "kind: Secret\ndata:\n  password: §",
      Buffer.from(createAlnum(16)).toString("base64"),
    ],
    [
      "helm-set",
      "helm upgrade db bitnami/postgresql --set auth.postgresPassword=§",
      createAlnum(16),
    ],
    ["gradle-store", 'storePassword "§"', createHumanPassword()],
    ["keytool", "keytool -list -keystore release.jks -storepass §", createHumanPassword()],
    ["sshpass", "sshpass -p '§' ssh pi@kiosk.example.com", createPassword(12)],
    ["openssl", "openssl pkcs12 -in cert.p12 -passin pass:§", createAlnum(12)],
    [
      "azure-login",
      `az login --service-principal -u ${createUuid()} --password § --tenant acme`,
      createUrlSafe(34),
    ],
    ["ngrok", "ngrok config add-authtoken §", `2${createAlnum(26)}_${createAlnum(21)}`],
    ["api-key-flag", "datasync push --api-key=§ --dry-run", createLower(32)],
    ["sonar-property", "mvn verify -Dsonar.token=§", createHex(40)],
    ["php-define", "define('DB_PASSWORD', '§');", createPassword(16)],
    ["php-array", "'secret' => '§',", createAlnum(40)],
    ["go-assignment", 'signingSecret := []byte("§")', createAlnum(32)],
    ["java-constant", 'private static final String API_SECRET = "§";', createAlnum(50)],
    ["python-environ", 'os.environ["WANDB_API_KEY"] = "§"', createHex(40)],
    ["typescript-annotation", "const accessToken: string = `§`;", createUrlSafe(44)],
    [
      "object-literal",
      "createPool({ host: 'db', user: 'app', password: '§' })",
      createHumanPassword(),
    ],
    ["toml-token", '[influx]\norg = "acme"\ntoken = "§"', `${createUrlSafe(86)}==`],
    ["dotnet-setting", '<add key="PaymentApiKey" value="§" />', createAlnum(32)],
    [
      "json-login",
      `curl -d '{"email":"qa@example.com","password":"§"}' https://example.com/login`,
      createHumanPassword(),
    ],
    [
      "form-body",
      "grant_type=client_credentials&client_id=reports&client_secret=§",
      createUrlSafe(64),
    ],
    ["subscription-header", "Ocp-Apim-Subscription-Key: §", createHex(32)],
    [
      "private-token-header",
      'curl --header "PRIVATE-TOKEN: §" https://git.example.com/api/v4/projects',
      createUrlSafe(20),
    ],
    ["hasura-header", "x-hasura-admin-secret: §", createAlnum(64)],
    [
      "fetch-header",
      "headers: { Authorization: 'Bearer §' }",
      `${createDigits(3)}|${createAlnum(40)}`,
    ],
    [
      "elastic-header",
      "Authorization: ApiKey §",
      Buffer.from(`${createUrlSafe(20)}:${createUrlSafe(22)}`).toString("base64"),
    ],
    [
      "proxy-header",
      "> Proxy-Authorization: Basic §",
      Buffer.from(`proxy:${createHumanPassword()}`).toString("base64"),
    ],
    ["set-cookie", "Set-Cookie: auth_token=§; HttpOnly; Secure", createHex(40)],
    [
      "proxy-url",
      "HTTPS_PROXY=http://jdoe:§@proxy.example.com:3128",
      `${pickCapitalizedWord()}@${createDigits(4)}`,
    ],
    [
      "sqlalchemy-url",
      'create_engine("postgresql+psycopg://etl:§@warehouse.example.com/dw")',
      `${createAlnum(7)}%23${createAlnum(7)}`,
    ],
    [
      "smtp-url",
      "MAILER_DSN=smtp://mailer:§@smtp.example.com:587",
      `${createAlnum(14)}/${createAlnum(12)}+${createAlnum(16)}`,
    ],
    [
      "pip-index",
      "pip install --index-url https://ci:§@pypi.example.com/simple acme-core",
      createAlnum(28),
    ],
    ["go-dsn", "dsn is app:§@tcp(db.example.com:3306)/orders?parseTime=true", createAlnum(16)],
    ["libpq", "host=db.example.com user=app password=§ sslmode=require", createAlnum(20)],
    [
      "odbc",
      "Driver={ODBC Driver 18 for SQL Server};Server=erp;Uid=report;Pwd=§;",
      createHumanPassword(),
    ],
    [
      "service-bus",
      "Endpoint=sb://bus.example.net/;SharedAccessKeyName=send;SharedAccessKey=§",
      createBase64(32),
    ],
    [
      "query-access-token",
      "wss://stream.example.com/v1/events?access_token=§ drops after 60s",
      createUrlSafe(43),
    ],
    ["query-reset-token", "reset link 404s: https://app.example.com/reset?token=§", createHex(64)],
    ["mysql-identified", "ALTER USER 'app'@'%' IDENTIFIED BY '§';", createPassword(14)],
    ["redis-config", "redis.conf has requirepass §", createAlnum(32)],
    ["secret-label", "Client ID: mobile-app\nClient Secret: §", createHex(32)],
  ];

  const prose = [
    ["reset-to", "reset Maria's password to § and told her to change it", createHumanPassword()],
    ["is-now", "VPN password is now §", createPassword(14)],
    ["was", "old keystore password was §, might still be needed", createHumanPassword()],
    ["dash", "NAS admin password - §", createHumanPassword()],
    ["pwd", "test tablet login kiosk, pwd §", createHumanPassword()],
    ["as-password", "use § as the password for the seed users", createPassword(12)],
    ["for-label", "Password for the read replica: §", createAlnum(20)],
    ["single-quoted", "the PDF opens with the password '§'", pickWord() + createDigits(4)],
    ["passphrase-words", 'GPG passphrase: "§"', Array.from({ length: 4 }, pickWord).join(" ")],
    ["username-and", "username is auditor and password is §.", createHumanPassword()],
    ["contraction", "BMC password's § if you need the console", createPassword(12)],
    ["markdown", "**Password:** §", createPassword(16)],
    ["key-for", "API key for the shipping sandbox is §", createUuid()],
    ["here-is", "here's the token Lee sent: §", createAlnum(40)],
    ["shared-secret", "RADIUS shared secret = §", createPassword(18)],
  ];

  const miscellany = [
    [
      "service-account",
      '"private_key": "-----BEGIN PRIVATE KEY-----\\n§\\n-----END PRIVATE KEY-----\\n"',
      createPemBody(1218, "\\n"),
    ],
    [
      "pem-encrypted",
      "client cert key\n-----BEGIN ENCRYPTED PRIVATE KEY-----\n§\n-----END ENCRYPTED PRIVATE KEY-----",
      createPemBody(240, "\n"),
    ],
    [
      "pem-pgp",
      `-----BEGIN PGP PRIVATE KEY BLOCK-----\n\n§\n=${createBase64(3)}\n-----END PGP PRIVATE KEY BLOCK-----`,
      createPemBody(480, "\n"),
    ],
    [
      "pem-truncated",
      "the file starts with -----BEGIN RSA PRIVATE KEY-----\nMIIEowIBAAKCAQEA§",
      createBase64(36),
    ],
    [
      "pem-fenced",
      "```\n-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEI§\n-----END PRIVATE KEY-----\n```",
      pickItem("ABCDEFGHIJKLMNOP") + createBase64(33).slice(0, 42),
    ],
    [
      "pem-indented",
      "tls:\n  key: |\n    -----BEGIN EC PRIVATE KEY-----\n    §\n    -----END EC PRIVATE KEY-----",
      createPemBody(121, "\n    "),
    ],
    [
      "kubeconfig",
      "client-key-data: §",
      Buffer.from(
        `-----BEGIN EC PRIVATE KEY-----\n${createPemBody(121, "\n")}\n-----END EC PRIVATE KEY-----\n`,
      ).toString("base64"),
    ],
    [
      "jwt-rs256",
      `audience is wrong in \`${encodeJson({ alg: "RS256", kid: createHex(16) })}.${encodeJson({ aud: "api", sub: createUuid() })}.§\``,
      createUrlSafe(342),
    ],
    ["jwk-symmetric", '{"kty":"oct","alg":"HS256","k":"§"}', createUrlSafe(43)],
    ["totp-secret", "2FA secret for the shared account: §", createString(`${UPPERCASE}234567`, 32)],
    ["fernet", "AIRFLOW__CORE__FERNET_KEY=§", `${createUrlSafe(43)}=`],
    [
      "telegram-url",
      `https://api.telegram.org/bot${createDigits(10)}:§/getUpdates is empty`,
      `AA${createUrlSafe(33)}`,
    ],
    ["wifi-psk", 'network={ ssid="lab" psk="§" }', createHumanPassword()],
    ["nats-seed", "NATS user seed SUA§", createString(`${UPPERCASE}234567`, 55)],
    ["license-key", "license key: §", Array.from({ length: 5 }, () => createUpper(5)).join("-")],
  ];

  const others = Object.entries({
    "commit-bisect": `${createHex(40)} is the first bad commit`,
    "commit-oneline": `${createHex(9)} feat(auth): rotate refresh tokens`,
    "commit-parentheses": `removed the hardcoded secret (${createHex(40)})`,
    "commit-submodule": `Subproject commit ${createHex(40)}`,
    "commit-permalink": `https://git.example.com/acme/api/blob/${createHex(40)}/lib/token.rb#L20-L34`,
    "commit-sha256": `HEAD is ${createHex(64)} in the sha256 repo`,
    "commit-cargo": `tokio = { git = "https://example.com/tokio", rev = "${createHex(40)}" }`,
    "commit-describe": `prod runs v3.8.1-14-g${createHex(8)}`,
    "uuid-job": `retry job \`${createUuid()}\``,
    "uuid-header": `X-Request-Id: ${createUuid()}`,
    "uuid-idempotency": `Idempotency-Key: ${createUuid()} was replayed twice`,
    "uuid-key-id": `KMS key id ${createUuid()} is pending deletion`,
    "uuid-filesystem": `UUID=${createUuid()} /data ext4 defaults 0 2`,
    "entry-parentheses": `password policy follow-up (CAP-${createHex(8)})`,
    "entry-command": `git gsd show REC-${createHex(8)}`,
    "entry-token": `the work on the API token is CAP-${createHex(8)}`,
    "entry-supersedes": `OVR-${createHex(8)} supersedes OVR-${createHex(8)}`,
    "integrity-error": `EINTEGRITY wanted sha512-${createBase64(64)} but got sha512-${createBase64(64)}`,
    "integrity-yarn": `integrity sha1-${createBase64(20)}`,
    "integrity-nix": `vendorHash = "sha256-${createBase64(32)}";`,
    "integrity-csp": `script-src 'self' 'sha256-${createBase64(32)}'`,
    "integrity-go-mod": `github.com/golang-jwt/jwt/v5 v5.2.2/go.mod h1:${createBase64(32)}`,
    "integrity-cargo": `checksum = "${createHex(64)}"`,
    "integrity-image": `Digest: sha256:${createHex(64)}`,
    "integrity-etag": `ETag: "${createHex(32)}" changes on every deploy`,
    "fingerprint-ssh": `host key fingerprint is SHA256:${createBase64(32).slice(0, 43)}`,
    "path-next": "apps/web/app/(auth)/reset-password/[token]/page.tsx needs a loading state",
    "path-nix": `/nix/store/${createString("0123456789abcdfghijklmnpqrsvwxyz", 32)}-openssl-3.5.1/lib`,
    "path-macos": `/var/folders/${createLower(2)}/${createLower(26)}0000gn/T/build.log`,
    "path-s3": "s3://acme-analytics-prod/events/year=2026/month=03/part-00017.snappy.parquet",
    "path-vault": "vault kv get secret/platform/prod/postgres",
    "path-tls": "ssl_certificate_key /etc/letsencrypt/live/example.com/privkey.pem;",
    "path-token-file": "agent --token-file /etc/agent/token.txt",
    "path-android": "app/build/intermediates/merged_native_libs/release/out/lib/arm64-v8a",
    "path-snapshot": "__snapshots__/PasswordStrengthMeter.test.tsx.snap is stale",
    "path-pwd": "PWD=/home/dev/projects/api2 inside the hook",
    "identifier-hook": "useInfiniteScrollWithIntersectionObserver2 duplicates the first hook",
    "identifier-objc":
      "application:didRegisterForRemoteNotificationsWithDeviceToken: is never called",
    "identifier-constraint": 'violates unique constraint "pk_order_line_items_2026_q1"',
    "identifier-metric": "graph http_server_request_duration_seconds_bucket by route",
    "identifier-branch": "feature/AUTH-2291-migrate-api-keys-to-sha256-digests",
    "identifier-cipher": "disable TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256",
    "identifier-model":
      "compare Meta-Llama-3.1-70B-Instruct-AWQ-INT4 with Qwen2.5-Coder-32B-Instruct",
    "identifier-target": "add aarch64-unknown-linux-musl to the matrix",
    "identifier-css": ".token-input__dropdown-item--highlighted has low contrast",
    "identifier-re": "re_compile_pattern_cache grows without bound",
    "identifier-xai": "xai-explainability-dashboard needs an owner",
    "identifier-translation": "missing translation key: settings.security.password.title",
    "identifier-policy": "switch to ELBSecurityPolicy-TLS13-1-2-2021-06",
    "class-dotnet": "Microsoft.IdentityModel.Tokens.SecurityTokenExpiredException: IDX10223",
    "class-aws": "EC2InstanceMetadataV2CredentialsProviderChain retries forever",
    "test-junit": "shouldReturn401WhenBearerTokenIsMissing passes only in isolation",
    "test-rust": "test lexer::tests::token_span_covers_utf16_pairs ... FAILED",
    "url-rfc": "read https://www.rfc-editor.org/rfc/rfc6749#section-4.1.3",
    "url-video": `talk on passkeys https://www.youtube.com/watch?v=${createUrlSafe(11)}`,
    "url-notion": `https://www.notion.so/acme/Key-Rotation-Runbook-${createHex(32)}`,
    "url-gist": `repro at https://gist.github.com/jdoe/${createHex(32)}`,
    "url-authorize":
      "https://auth.example.com/authorize?response_type=token&client_id=docs&scope=openid",
    "url-user": "mysql://readonly@db.example.com:3306/shop",
    "version-canary": `react@19.2.0-canary-${createHex(8)}-20260204 breaks hydration`,
    "version-kernel": "only on 6.8.0-1021-aws with OpenSSL 3.0.13",
    "version-wheel": "tiktoken-0.9.0-cp313-cp313-manylinux_2_17_x86_64.whl",
    "stack-go": `auth.(*TokenStore).Get(0xc000${createHex(6)}, {0x${createHex(7)}, 0x10})`,
    "stack-rust": `at keyring::secret::load::h${createHex(16)}`,
    "stack-ruby": "app/models/api_key.rb:27:in 'ApiKey#regenerate_secret!'",
    "env-missing": "KeyError: 'AWS_SECRET_ACCESS_KEY' in the nightly job",
    "env-empty": ".env.example should contain SENTRY_AUTH_TOKEN=",
    "placeholder-words": "API_KEY=your_api_key_here",
    "placeholder-repeated": "GITHUB_TOKEN=ghp_xxxxxxxxxxxxxxxxxxxx",
    "placeholder-template": 'password: "{{ vault_db_password }}"',
    "placeholder-command": "export TOKEN=$(gcloud auth print-access-token)",
    "placeholder-redacted": "Authorization: Bearer [REDACTED]",
    "placeholder-url": "format is redis://<user>:<password>@<host>:<port>",
    "placeholder-reference": "STRIPE_KEY=op://Engineering/Stripe/credential",
    "code-terraform": "master_password = var.db_password",
    "code-python": 'secret_key = os.getenv("SECRET_KEY")',
    "code-schema": "password: z.string().min(12)",
    "code-argument": "login(username=username, password=hashed_password)",
    "code-fetch": "fetch(url, { credentials: 'same-origin' })",
    "config-tokenizer": 'tokenizer=bert-base-multilingual-cased, pad_token="[PAD]"',
    "config-algorithm": "PASSWORD_HASH_ALGORITHM=argon2id",
    "config-token-type": '{"token_type": "Bearer", "expires_in": 3600}',
    "config-object-key": "aws s3api head-object --bucket reports --key exports/2026-03/summary.csv",
    "resource-object-id": `document ObjectId("${createHex(24)}") has no owner`,
    "resource-ulid": `event 01J${createString("0123456789ABCDEFGHJKMNPQRSTVWXYZ", 23)} was delivered twice`,
  }).map(([name, text]) => ({ name, text }));

  const sentences = [
    "users say the password is incorrect right after signup",
    "the token is invalidated on logout",
    "Password: minimum length should come from config",
    "TODO token rotation for service accounts",
    "our API key was revoked, opened a ticket",
    "the secret is out: we ship on Thursday",
    "reset the password to something stronger",
    "bearer tokens should not appear in query strings",
    "input tokens: 18234, output tokens: 912",
    "the lexer emits an EOF token twice",
    "each key maps to a list of handlers",
    "React warns about a duplicate key prop in OrderList",
    "password managers cannot autofill the modal",
    "the password is case-sensitive but the email is not",
    "error: token signature verification failed",
    "mount secrets as files rather than env vars",
    "the access token is short-lived (5 min)",
    "ask IT for the wifi password tomorrow",
    "partition key = tenant + day",
    "secret rotation broke the cron job on 2026-02-03",
    "the session key is derived with HKDF-SHA256",
    "cancel the CancellationToken when the tab closes",
    "all tests pass on Node 26.1.0",
    "sign in with password or magic link",
    "Authorization: required for every route under /admin",
    "the token is undefined on first render",
    "API keys are scoped per workspace",
    "forgot-password page has no rate limit",
    "upload the public key, keep the private key offline",
    "why is the secret base64 encoded twice?",
    "pagination token is opaque, do not parse it",
    "password_digest can be NULL for SSO users",
    "the passphrase prompt hangs under tmux",
    "token count went from 3.2k to 11k after the refactor",
    "move the webhook secret to AWS Secrets Manager",
    "credentials: none needed for the public bucket",
    "the token is ERC-20 compatible",
    "press the Escape key to close the palette",
    "expired passwords should redirect to /account/security",
    "support Basic auth for legacy clients",
    "the secret name is prod-db-credentials",
    "the default password is documented in INSTALL.md",
    "use OIDC so that we need no long-lived token",
    "key rotation: quarterly, owner is SRE",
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
