package catalog

import (
	"strings"

	"github.com/pmode/pmode/pkg/internal/bash/shell"
)

const gcloudFlags = "-q --quiet --project= --account= --configuration= --format= --filter= --limit= --sort-by= --region= --zone= --location= --verbosity="

// cloudTools query cloud providers and infrastructure state.
var cloudTools = []Program{
	{
		// show, plan and validate start the project's provider plugins.
		Name: "terraform tofu", SingleDash: true, Flags: "-chdir[=]", Info: "-v -version -help",
		Pass: []string{"terraform fmt -check -recursive", "terraform version"}, Net: []string{"terraform -chdir=infra state list", "terraform output -json"},
		Fail: []string{"terraform fmt", "terraform fmt . -check", "terraform fmt -check -check=false", "terraform plan", "terraform state rm a"},
		Subcommands: []Program{
			{Name: "version", Flags: "-json"},
			{Name: "fmt", InOrder: true, Flags: "-diff -recursive -no-color", Mutates: "rewrites files", Unless: "-check"},
			{Name: "output", Flags: "-json -raw -no-color", Network: ServiceRead},
			{Name: "state workspace", Subcommands: []Program{
				{Name: "list show", Network: ServiceRead},
				{Name: "mv rm push new select delete", Mutates: "changes the state"},
			}},
			{Name: "plan validate show console test", Executes: "runs the project's provider plugins"},
			{Name: "init apply destroy import refresh taint untaint", Mutates: "changes infrastructure or its state"},
		},
	},
	{
		Name: "aws", Global: "--profile= --region= --output= --query= --color= --no-cli-pager --no-paginate", Network: ServiceRead,
		Net:  []string{"aws --profile a s3 ls s3://b --recursive", "aws ec2 describe-instances --filters Name=a,Values=b", "aws sts get-caller-identity"},
		Fail: []string{"aws s3 cp a b", "aws s3api get-object --bucket a --key b out", "aws ec2 describe-vpcs --endpoint x", "aws --x describe-a ec2 run-instances", "aws ec2 --region describe-a run-instances"},
		Subcommands: []Program{
			{Name: "s3", Subcommands: []Program{
				{Name: "ls", Flags: "--recursive --human-readable --summarize --page-size="},
				{Name: "cp mv rm sync mb rb", Mutates: "copies or deletes objects"},
			}},
			{Name: "configure", Local: true, Subcommands: []Program{{Name: "list list-profiles"}}, Mutates: "changes the stored credentials"},
			{Name: "*", AnyFlag: true, Runs: "--endpoint-url= --cli-auto-prompt", Check: checkAWSOperation},
		},
	},
	{
		Name: "gcloud", Global: gcloudFlags, Network: ServiceRead,
		Pass: []string{"gcloud config get-value project"}, Net: []string{"gcloud compute instances list --project a"},
		Fail: []string{"gcloud compute instances delete list", "gcloud auth print-access-token", "gcloud config set project a"},
		Subcommands: []Program{
			{Name: "version", Local: true},
			{Name: "config auth", Local: true, Subcommands: []Program{{Name: "list get get-value"}, {Name: "configurations", Subcommands: []Program{{Name: "list describe"}}}}},
			{Name: "projects services functions builds secrets organizations", Subcommands: []Program{{Name: "list describe get-iam-policy", Flags: "--enabled --available"}}},
			{Name: "compute container run sql iam storage artifacts pubsub", Subcommands: []Program{{
				Name: "instances disks networks addresses firewall-rules zones regions clusters node-pools services revisions jobs databases " +
					"service-accounts roles buckets repositories topics subscriptions",
				Subcommands: []Program{{Name: "list describe"}},
			}}},
			{Name: "logging", Subcommands: []Program{{Name: "read", Flags: "--freshness= --order="}}},
		},
	},
	{
		Name: "az", Network: ServiceRead, Net: []string{"az account show -o json"}, Fail: []string{"az group delete -n a", "az account get-access-token"},
		Subcommands: []Program{
			{Name: "version", Local: true},
			{Name: "account group resource vm aks acr webapp functionapp", Subcommands: []Program{
				{Name: "list show", Flags: "-g= -n= -o= --resource-group= --name= --output= --query= --subscription="},
			}},
		},
	},
}

// checkAWSOperation relies on AWS's naming rules. Most get- operations read too,
// but some write a file or issue a credential, so those are listed.
func checkAWSOperation(c Call) Finding {
	const reads = "get-caller-identity get-log-events filter-log-events tail lookup-events head-object head-bucket get-bucket-policy " +
		"get-bucket-location get-bucket-versioning get-role get-role-policy get-user get-policy get-policy-version get-function-configuration " +
		"get-queue-attributes get-template get-metric-data get-metric-statistics get-cost-and-usage get-item query scan"
	if len(c.Args) >= 2 && c.Args[0].IsLiteral() && !c.Args[0].Dash && c.Args[1].IsLiteral() {
		if name := c.Args[1].Text; strings.HasPrefix(name, "describe-") || strings.HasPrefix(name, "list-") || shell.HasWord(reads, name) {
			return Finding{}
		}
	}
	return c.Finding(Unknown, c.Word, "does not start with a service and an operation that is known to be read-only")
}
