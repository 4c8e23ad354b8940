//go:build hosts

// Package hosttest runs the real agent programs against a scripted model.
//
// A test says what the model does, once and for every host, then runs the host and
// looks at the project and at what the model was told:
//
//	func TestMain(m *testing.M) { os.Exit(hosttest.Main(m)) }
//
//	func TestPlanModeChangesNothing(t *testing.T) {
//		hosttest.Each(t, func(t *testing.T, r *hosttest.Rig) {
//			r.Pmode("install", r.Host.Name()).Must(t)
//			r.Pmode("plan").Must(t)
//			r.Model.Script(hosttest.Shell("touch x"), hosttest.Say("Blocked."))
//			r.Run("Make x.", r.Host.Permissive()...).Must(t)
//			if r.Exists("x") {
//				t.Errorf("x was made; the model read %q", r.Model.Results())
//			}
//		})
//	}
//
// Hosts get a scratch home, a cleared environment and a network that has loopback
// alone. Their file system is the real one, so script only what is harmless if it runs.
//
// A test that fails logs the conversation and any screen. Waits are long, for busy
// machines; go test's -timeout shortens them.
//
// "make test-hosts" installs the pinned programs and runs every such test. It needs Linux.
package hosttest
