import { expect } from "chai";
import * as fc from "fast-check";
import { createClassifier } from "../../src/triage/classifier/classify.ts";
import { isStopRequest } from "../../src/triage/classifier/stop.ts";
import { PLANS } from "./labelled-captures.ts";

const getClassification = (text, plan = PLANS.shop) =>
  createClassifier(plan)(text)?.classification ?? "unsure";

describe("the built-in classifier", () => {
  const textsByClassification = {
    inject: [
      "declined cards show a blank page",
      "FYI the login is broken",
      "not a someday thing: validate the postcode",
      "this can't wait until the next release, orders are lost",
      "let shoppers pay later",
      "the coupon is gone after a reload",
      "what happens if the card expires?",
      "we need receipts before M003",
      "die Zahlung funktioniert nicht",
      "NOTE:\r\n\r\n- the webhook fails\r\n- totals are wrong\r\n",
    ],
    "quick-task": [
      "typo in the footer",
      "bump eslint",
      'change "Place order" to "Pay now"',
      "checkout heading should be bold",
      "no rush, rename CartSvc",
      "誤字があります",
    ],
    replan: ["use Adyen instead of Stripe", "the remaining tasks are moot", "let's rethink this"],
    defer: [
      "someday: one-click reorder",
      "Apple Pay isn't needed until the spring",
      "it would be nice to have wishlists eventually",
      "a dashboard for staff to issue refunds",
      "algún día, modo oscuro",
    ],
    note: [
      "FYI staging is wiped on Sundays",
      "no action needed, the failed deploy was a provider outage",
      "the demo went well",
      "zur Info: das Büro ist zu",
    ],
    unsure: [
      "",
      "🤔",
      "asdf",
      "purple monkey",
      "bananas ripen in paper bags",
      "fix the totals, the styling can wait",
    ],
  };
  for (const [expected, texts] of Object.entries(textsByClassification)) {
    for (const text of texts) {
      it(`gives ${expected} for ${JSON.stringify(text)}`, () => {
        expect(getClassification(text)).to.equal(expected);
      });
    }
  }

  for (const text of [
    "FYI shoppers in Wales pay a third more",
    "FYI staging talks to the real bank",
    "TIL our webhook accepts any payload",
    "looks good, but the coupon does nothing",
    "no action needed on tax, but the webhook drops events",
    "the team says Monday's numbers are high",
    "later orders sort above earlier ones",
    "low priority orders are never shipped",
    "the server eventually runs out of memory",
    "reject dates in the future",
    'the "maybe later" button does nothing',
    "the login is broken\nsomeday: dark mode",
    "don't defer this: tax on shipping",
    "passwords are logged in plain text, someday",
    "the refunds dashboard crashes",
    "this came in with M001",
    "the tests fail with M005",
    "FYI the timeout is 0",
    "btw the avatar is a grey square",
    "btw Monday's orders are an hour early",
    "for the record the coupon applies after tax",
    "all good on linux. on mac the thumbnails are upside down",
    "we decided to add retries",
    "no rush but the cert expires Friday",
    "save the card for later",
    "send the order email only after the webhook confirms",
  ]) {
    it(`does not classify ${JSON.stringify(text)} as note or defer`, () => {
      expect(getClassification(text)).not.to.be.oneOf(["note", "defer"]);
    });
  }

  it("names the matched features in the rationale", () => {
    const texts = [
      "declined cards show a blank page",
      "PDF invoice in the order email",
      "use Adyen instead of Stripe",
    ];
    expect(texts.map((text) => createClassifier(PLANS.shop)(text).rationale)).to.deep.equal([
      'reports a fault ("blank"), close to S02 (Cart and card payment)',
      "belongs with S03 (Order emails and invoices), which comes later",
      'changes the approach of T03 (Stripe payment intent): "instead of"',
    ]);
  });

  for (const [text, target] of [
    ["defer to M005", "M005"],
    ["Defer to m005-ABC123", "M005-abc123"],
    ["M005-abc123", "M005-abc123"],
    ["defer the flaky test to M005", "M005"],
    ["coupons, and not for M003", undefined],
    ["like the filter of M001, but park it for M007", "M007"],
    ["gift wrap, someday", undefined],
  ]) {
    it(`reads the target of "${text}" as ${target}`, () => {
      expect(createClassifier(PLANS.shop)(text)?.target).to.equal(target);
    });
  }

  it("proposes a need even when a later slice is about it", () => {
    const laterSlice = { id: "S09", title: "Pagination for the list endpoint", done: false };
    const plan = { ...PLANS.shop, slices: [laterSlice] };
    expect(getClassification("the list endpoint needs pagination", plan)).to.equal("inject");
  });

  it("gives one-line rationales, and no inject or replan without a slice", async () => {
    const words = Object.values(textsByClassification).flat().join(" ").split(" ");
    const wordArbitrary = fc.oneof(fc.constantFrom(...words), fc.string({ unit: "binary" }));
    const [classifyWithSlice, classifyWithoutSlice] = [
      createClassifier(PLANS.shop),
      createClassifier(PLANS.none),
    ];
    const property = fc.property(fc.array(wordArbitrary), (parts) => {
      const text = parts.join(" ");
      expect(classifyWithSlice(text)?.rationale ?? "none").to.match(/^\P{Cc}+$/u);
      expect(classifyWithoutSlice(text)?.classification).not.to.be.oneOf(["inject", "replan"]);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it("classifies a long capture by its start", () => {
    expect(
      getClassification(`the webhook crashes:\n${"  at handler (hook.js:1)\n".repeat(2500)}`),
    ).to.equal("inject");
  });

  for (const prefix of ["the demo went well. ", "someday. "]) {
    it(`does not classify a long capture that starts "${prefix}" as note or defer`, () => {
      expect(getClassification(prefix)).to.be.oneOf(["note", "defer"]);
      expect(getClassification(`${prefix.repeat(3000)}The webhook crashes.`)).to.equal("unsure");
    });
  }
});

describe("a capture that only says to stop", () => {
  for (const text of [
    "stop",
    "STOP!!",
    "please pause for now",
    "wait, stop everything",
    "don't continue",
    "стоп",
  ]) {
    it(`is "${text}", which gets no verdict`, () => {
      expect([isStopRequest(text), getClassification(text)]).to.deep.equal([true, "unsure"]);
    });
  }
  for (const text of [
    "stop logging card numbers",
    "don't stop",
    "the pause button is gone",
    "that can wait",
    "",
  ]) {
    it(`is not "${text}"`, () => expect(isStopRequest(text)).to.equal(false));
  }
});
