package program

import (
	"strings"
	"testing"
)

func TestLosesData(t *testing.T) {
	for want, statements := range map[bool][]string{
		true: {
			"drop table a", "DROP/**/DATABASE a", "select 1; truncate a", "delete from a", "DELETE FROM a WHERE 1 = 1",
			"update a set b = (select c from d where e)", "alter table a drop column b", "begin; delete from a; commit; rollback",
			"begin; drop table a; rollback", "with gone as (delete from a returning *) select 1", "explain analyze delete from a",
			"select 'it''s'; drop table a", "-- it's time\ndrop schema a cascade", "\\c shop\ndrop table a",
			"MATCH (n) DETACH DELETE n",
			"delete from a -- where b", "do $$ begin truncate a; end $$",
		},
		false: {
			"", "select 'drop table a'", `select "truncate" from a`, "-- drop table a", "/* delete from a; */ select 1",
			"delete from a where b = 1", "update a set b = 1 where c", "drop index a", "drop view a",
			"alter table a drop constraint b",
			"begin; delete from a; rollback", "explain delete from a", "select truncate(1.5, 0)",
			"grant delete, truncate on a to b",
			"create table a (b int references c on delete cascade on update set null)",
			"insert into a values (1) on conflict (b) do update set c = 1",
		},
	} {
		for _, sql := range statements {
			if got := losesData(sql); got != want {
				t.Errorf("losesData(%q) = %t", sql, got)
			}
		}
	}
}

func FuzzSQL(f *testing.F) {
	f.Add("drop table a; -- b\n/* c */ delete from \"d\" where (e")
	f.Fuzz(func(t *testing.T, text string) {
		losesData(text) // it must end
		if quoted := "select '" + strings.ReplaceAll(text, "'", "''") + "'"; losesData(quoted) {
			t.Errorf("the string in %q counts", quoted)
		}
	})
}
