package secret

import (
	"strings"
	"testing"

	"github.com/updrift/updrift/inventory/internal/literal"
)

func TestNamed(t *testing.T) {
	for want, names := range map[bool]string{
		true: `oreg_auth_password rhsub_pass ldappass_hidden ansible_become_pass bindPassword clientSecret openshift_master_htpasswd_users
			openshift_cloudprovider_aws_access_key s3_accesskey AWS_ACCESS_KEY_ID rhsub_activation_key rhsub_ak api-token vault_anything admin_pw auth`,
		false: `openshift_pkg_version openshift_node_groups oreg_auth_user key keyfile ansible_ssh_private_key_file gpgkey topologyKey
			openshift_master_htpasswd_file openshift_master_token_max_seconds secretName passthrough openshift_node_labels`,
	} {
		for name := range strings.FieldsSeq(names) {
			if Named(name) != want {
				t.Errorf("Named(%q) = %v", name, !want)
			}
		}
	}
}

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		`[{'name': 'ldap', 'bindPassword': 'hunter2'}]`:            `[{'name': 'ldap', 'bindPassword': '***'}]`,
		`{'password': 1234, 'use_token': True}`:                    `{'password': '***', 'use_token': True}`,
		`[{'name': 'DB_PASSWORD', 'value': 'hunter2'}]`:            `[{'name': 'DB_PASSWORD', 'value': '***'}]`,
		`{'admin': '$apr1$salt$hash'}`:                             `{'admin': '***'}`,
		`[{"login": true, "clientSecret": "hunter2"}]`:             `***`,
		`--opt a --password hunter2`:                               `***`,
		`https://h/?a=token=hunter2`:                               `https://h/?***`,
		`[{'baseurl': 'https://h/el7?v=1&sig=hunter2'}]`:           `[{'baseurl': 'https://h/el7?***'}]`,
		`[{"name": "DB_PASSWORD", "value": "hunter2", "x": true}]`: `***`,
		`-----BEGIN RSA PRIVATE KEY-----`:                          `***`,
		`http://me:hun/t@er2@proxy:3128`:                           `http://***@proxy:3128`,
		`me:hunter2@proxy:3128`:                                    `***@proxy:3128`,

		`registry:5000/ose-${component}:${version}`:            "",
		`ose:v3@sha256:00`:                                     "",
		`ldap://h/ou=users,dc=example?uid`:                     "",
		`ops@example.com`:                                      "",
		`{'key': 'kubeletArguments.max-pods', 'value': ['1']}`: "",
		`[{"key": "a", "value": true}]`:                        "",
	} {
		v, _ := literal.Parse(text)
		got, found := Mask("v", v)
		if found != (want != "") || found && got.String() != want {
			t.Errorf("%s gives %s, want %q", text, got, want)
		}
	}
}
