import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { getErrorMessage } from "../system/errors.ts";
import type { AgentCall, AgentFailure, AgentReply } from "./call.ts";
import type { EndpointAgent } from "./settings.ts";

interface HttpResponse {
  /** Undefined if no response was received. */
  status?: number;
  retryAfter?: string | null;
  body: string;
  /** The error that prevented reading the complete body. */
  transportError?: string;
}

const MAX_ATTEMPT_COUNT = 3;
const INITIAL_RETRY_DELAY_MS = 500;
const MAX_RETRY_DELAY_MS = 20_000;
const MAX_BODY_BYTES = 4 * 1024 * 1024;

const ChatCompletionSchema = z.object({
  choices: z.tuple(
    [
      z.object({
        finish_reason: z.nullish(z.string()),
        message: z.object({ content: z.nullish(z.string()), refusal: z.nullish(z.string()) }),
      }),
    ],
    z.unknown(),
  ),
});

/** Posts `call.prompt` to an OpenAI-compatible chat endpoint, and retries transient failures. */
export async function invokeEndpointAgent(
  agent: EndpointAgent,
  call: AgentCall,
  abortSignal: AbortSignal,
): Promise<AgentReply> {
  const url = new URL(agent.baseUrl);
  url.pathname = url.pathname.replace(/\/?$/, "/chat/completions");
  let schema = call.answerSchema;
  let transcript = "";
  for (let attemptCount = 1; ; attemptCount++) {
    const request = {
      model: agent.model,
      messages: [{ role: "user", content: call.prompt }],
      response_format: schema && {
        type: "json_schema",
        json_schema: { name: "answer", strict: true, schema },
      },
    };
    const response = await postJson(url, call.env.OPENAI_API_KEY?.trim(), request, abortSignal);
    const { status, body, transportError = "" } = response;
    transcript += `POST ${url.origin}${url.pathname}: ${status ?? "no response"} ${transportError}\n${body}\n`;

    // Not every server supports `response_format`; the prompt also describes the answer format.
    if (status === 400 && schema) {
      schema = undefined;
      continue;
    }
    const delayMs =
      attemptCount < MAX_ATTEMPT_COUNT ? getRetryDelayMs(response, attemptCount) : Infinity;
    if (delayMs <= MAX_RETRY_DELAY_MS)
      await sleep(delayMs, undefined, { signal: abortSignal }).catch(() => undefined);
    if (delayMs > MAX_RETRY_DELAY_MS || abortSignal.aborted)
      return { transcript, ...parseEndpointResponse(response) };
  }
}

async function postJson(
  url: URL,
  apiKey: string | undefined,
  request: object,
  signal: AbortSignal,
): Promise<HttpResponse> {
  let response: Response | undefined;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(apiKey && { authorization: `Bearer ${apiKey}` }),
      },
      body: JSON.stringify(request),
      // Captures must be sent only to the configured URL.
      redirect: "manual",
      signal,
    });
    const retryAfter = response.headers.get("retry-after");
    return { status: response.status, retryAfter, body: await readBody(response) };
  } catch (error) {
    const transportError =
      getErrorMessage((error as Error).cause ?? error) || getErrorMessage(error);
    return { status: response?.status, body: "", transportError };
  }
}

async function readBody({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    byteCount += chunk.length;
    if (byteCount > MAX_BODY_BYTES) throw new Error("response body exceeds 4 MiB");
  }
  return Buffer.concat(chunks).toString();
}

/** Returns the delay before the next attempt, or Infinity if the response is not retryable. */
function getRetryDelayMs(
  { status = 0, retryAfter, body, transportError }: HttpResponse,
  attemptCount: number,
): number {
  const isRetryableStatus =
    status >= 500 || (status === 429 && !body.includes("insufficient_quota"));
  if (!isRetryableStatus && !transportError) return Infinity;
  const retryAfterMs = /^\d+$/.test(retryAfter ?? "")
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter ?? "") - Date.now();
  return Number.isNaN(retryAfterMs)
    ? INITIAL_RETRY_DELAY_MS * attemptCount
    : Math.max(retryAfterMs, 0);
}

function parseEndpointResponse({
  status,
  body,
  transportError,
}: HttpResponse): { answer: string } | { failure: AgentFailure } {
  const createFailure = (
    reason: string,
    kind: AgentFailure["kind"] = "failed",
  ): { failure: AgentFailure } => ({
    failure: { kind, reason },
  });
  if (status === undefined) return createFailure(transportError ?? "", "unreachable");
  const httpError = `HTTP ${status} ${body}`;
  if (status === 429) return createFailure(httpError, "rate-limit");
  if (status === 401 || status === 403)
    return createFailure(`${httpError} (see OPENAI_API_KEY)`, "login");
  if (status >= 300) return createFailure(httpError);
  if (transportError) return createFailure(`the response is truncated: ${transportError}`);
  try {
    const [{ message, finish_reason }] = ChatCompletionSchema.parse(JSON.parse(body)).choices;
    if (finish_reason === "length")
      return createFailure("the response is truncated at the model's token limit");
    if (message.refusal) return createFailure(`the model refused: ${message.refusal}`);
    return { answer: message.content?.split("</think>").at(-1) ?? "" };
  } catch {
    return createFailure(`the response is truncated or is not a chat completion: ${body}`);
  }
}
