// Proposes a refund, waits for a person's answer, and pays it once.
// `npm run generate` writes api.d.ts from the server's own OpenAPI document.
import createClient from "openapi-fetch";
import type { paths } from "./api.js";

const api = createClient<paths>({
  baseUrl: process.env.ANTAHKARANA_URL,
  headers: { Authorization: `Bearer ${process.env.ANTAHKARANA_KEY}` },
});

function unwrap<T>({ data, error }: { data?: T; error?: { detail: string } }): T {
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

const query = { until_ended: true, impressions: false };
let run = unwrap(
  await api.POST("/sdk/cognitive/process", {
    params: { query },
    body: {
      text: "My lamp arrived broken. Please refund it.",
      realm: "user:42",
      action: { name: "refund", arguments: { amount: 250 } },
    },
  }),
);
const path = { trace_id: run.trace_id };

// While the run waits, each request is answered with 202 and a location after 25 seconds.
while ("location" in run) {
  run = unwrap(await api.GET("/sdk/cognitive/results/{trace_id}", { params: { path, query } }));
}

const { claimed } = unwrap(await api.POST("/sdk/cognitive/traces/{trace_id}/claim", { params: { path } }));
if (claimed) {
  console.log(`Paying ${run.action?.arguments?.amount}`); // the approver may have edited it
  unwrap(await api.POST("/sdk/cognitive/traces/{trace_id}/report", { params: { path }, body: { outcome: "success" } }));
} else {
  console.log(`Not paid: ${run.block_reason}`);
}

const receipt = unwrap(await api.GET("/sdk/cognitive/traces/{trace_id}/receipt", { params: { path } }));
for (const answer of receipt.answers) console.log(`${answer.by} said ${answer.approved ? "yes" : "no"}`);
