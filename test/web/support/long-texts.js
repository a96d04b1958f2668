// A plan and a diff of over 300 lines each, as models write them.

const TABLES = ["orders", "invoices", "refunds", "shipments", "coupons", "reviews", "carts", "payouts", "credits"];

const phaseOf = (table, at) => `## Phase ${at + 1}: \`${table}\`

Add the column first and fill it later, so that no deploy holds a lock on \`${table}\` for more than a few milliseconds.

### Steps

1. Add \`tenant_id\` as a **nullable** column, and deploy the code that writes it
   - \`billing-worker\` writes with raw SQL, so it needs the trigger until its own release
     - check \`pg_stat_user_functions\` for what the trigger costs
   - the nightly export reads from the replica
2. Backfill in batches of 5,000 rows

\`\`\`ts
/* Pauses while the replica lags,
   so that dashboards stay fresh. */
export async function backfill(db: Database, from: bigint): Promise<void> {
  for await (const batch of db.batches("${table}", { from, size: 5000, orderBy: "id" })) {
    await db.query("UPDATE ${table} SET tenant_id = $1 WHERE id = ANY($2)", [batch.tenant, batch.ids]);
  }
}
\`\`\`

#### Risks

| Risk | Likelihood | What we do about it | Owner |
| --- | --- | --- | --- |
| Replica lag | high | Pause the backfill whenever the lag passes ten seconds | platform |
| Lock queue | low | Set \`lock_timeout\` to two seconds, and try again | database |

\`\`\`
┌──────────────┐  trigger   ┌──────────────┐  WAL   ┌─────────┐
│ application  │───────────▶│ primary      │───────▶│ replica │
└──────────────┘            └──────────────┘        └─────────┘
\`\`\`
`;

export const PLAN = `# Give every table a tenant

${TABLES.map(phaseOf).join("\n")}
Shall I go ahead with this plan?`;

const changeOf = (table) => `diff --git a/src/db/${table}.ts b/src/db/${table}.ts
--- a/src/db/${table}.ts
+++ b/src/db/${table}.ts
${["create", "update", "restore"]
  .map(
    (verb, at) => `@@ -${12 + at * 30},7 +${12 + at * 33},10 @@ export async function ${verb}(input: Input) {
   const customer = await customers.find(input.customerId);
-  const rows = await db.${verb}(${table}).values({ ...input, changedAt: new Date() }).returning();
+  const tenantId = await tenantForCustomer(customer.id);
+  const rows = await db.${verb}(${table}).values({ ...input, tenantId, changedAt: new Date() }).returning();
+  if (flags.isEnabled("${table}.dual_write", { tenantId })) {
+    await secondDatabase.${verb}(${table}Partitioned).values(toPartitioned(rows[0])).onConflictDoNothing();
+  }
 
   return rows[0];
 }
 `,
  )
  .join("\n")}`;

export const DIFF = `\`\`\`diff\n${TABLES.map(changeOf).join("\n")}\n\`\`\`\n\nShall I apply this change?`;
