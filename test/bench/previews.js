// Previews of the kinds and lengths that models write. Each `mark` is near the top of its text, and in no other.

const TYPESCRIPT = `\`\`\`ts
export async function backfillTenants(db: Database, { batchSize = 5_000 }: Options = {}): Promise<number> {
  let updated = 0;
  // Keyset pagination, since OFFSET would read every earlier row again.
  for (let after = 0n; ; ) {
    const rows = await db.orders.findMany({ where: { id: { gt: after }, tenantId: null }, take: batchSize });
    if (rows.length === 0) return updated;
    await db.transaction(async (tx) => {
      for (const { id, customerId } of rows) {
        await tx.orders.update({ where: { id }, data: { tenantId: await tenantOf(customerId) } });
      }
    });
    updated += rows.length;
    after = rows.at(-1)!.id;
    while ((await replicaLagSeconds(db)) > 10) await sleep(1_000);
    log.info(\`backfilled \${updated} orders\`, { after });
  }
}
\`\`\``;

const DIFF = `\`\`\`diff
--- a/src/db/orders.ts
+++ b/src/db/orders.ts
@@ -12,9 +12,14 @@ export async function createOrder(input: NewOrder) {
-  const row = await db.insert(orders).values({ ...input, createdAt: new Date() }).returning();
+  const tenantId = await tenantForCustomer(input.customerId);
+  const row = await db.insert(orders).values({ ...input, tenantId, createdAt: new Date() }).returning();
+  if (flags.isEnabled("orders.dual_write", { tenantId })) {
+    await dbV2.insert(ordersV2).values(toV2(row[0])).onConflictDoNothing();
+  }
   return row[0];
 }
\`\`\``;

const PROSE = `## Downtime

Stop all writers on **Sunday at 02:00 UTC** and run one blocking migration. It is by far the simplest to review, but it needs about an hour — more than the quarter’s budget allows.

- \`billing-worker\` must be drained first, since it writes with raw SQL
- the replica lags by up to 40 s at night
- a rollback is one \`DROP COLUMN\`

| Step | Lock | Duration |
| --- | --- | --- |
| Stop writers | none | 2 min |
| \`SET NOT NULL\` | ACCESS EXCLUSIVE | 35–50 min |
| Rebuild indexes | SHARE | 20 min |

**Risk:** the window overruns if autovacuum is behind.`;

const SQL = `\`\`\`sql
-- 0042_add_tenant.sql
ALTER TABLE orders ADD COLUMN tenant_id uuid;  -- nullable first, so that only the catalogue changes
CREATE INDEX CONCURRENTLY idx_orders_tenant ON orders (tenant_id, created_at DESC) WHERE deleted_at IS NULL;

CREATE OR REPLACE FUNCTION orders_fill_tenant() RETURNS trigger AS $$
BEGIN
  IF NEW.tenant_id IS NULL THEN
    SELECT tenant_id INTO NEW.tenant_id FROM customers WHERE id = NEW.customer_id;
  END IF;
  RETURN NEW;
END;
$$ LANGUAGE plpgsql;

CREATE TRIGGER orders_fill_tenant BEFORE INSERT OR UPDATE ON orders
  FOR EACH ROW EXECUTE FUNCTION orders_fill_tenant();
\`\`\``;

/** Whether the first preview is highlighted: a keyword and the function's name differ in colour. */
export function hasColours(terminal) {
  const { active } = terminal.emulator.buffer;
  const colourOf = (text) => {
    const { column, row } = terminal.locate(text);
    return active
      .getLine(active.baseY + row)
      .getCell(column)
      .getFgColor();
  };
  return colourOf("export async") !== colourOf("backfillTenants");
}

export const PREVIEWS = [
  { text: TYPESCRIPT, mark: "backfillTenants" },
  { text: DIFF, mark: "a/src/db/orders.ts" },
  { text: PROSE, mark: "Downtime" },
  { text: SQL, mark: "0042_add_tenant" },
];
