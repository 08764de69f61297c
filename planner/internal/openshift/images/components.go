package images

import (
	"cmp"
	"strings"

	"github.com/updrift/updrift/planner/internal/openshift/facts"
	"github.com/updrift/updrift/planner/plan"
)

// tagKind says what decides an image's tag.
type tagKind int

const (
	byImageTag  tagKind = iota // Ansible puts in openshift_image_tag
	byPackage                  // a binary from an RPM puts in its own version
	byImage                    // a binary inside another image does
	bySetting                  // the user spelled the tag out
	byInstaller                // a constant of the installer
)

// tagSource is what decides a tag: a variable, a package or another component.
type tagSource struct {
	kind tagKind
	name string
	at   plan.Source
}

// image is the image of one component.
type image struct {
	component string
	name      reference
	from      tagSource
}

// scene is one kind of host at one time, before or after the run.
type scene struct {
	*Model
	profile
	release, start facts.Release // now, and before the run
	tag            string        // openshift_image_tag
	// The tags that the host's binaries ask for; empty without the package.
	masterBinary, nodeBinary string
	frozen                   bool // the stored formats have the image tag in them
}

func (s scene) images() []image {
	var all []image
	if s.roles.Has(facts.Master) {
		all = append(all, s.masterImages()...)
	}
	if s.roles.Has(facts.Node) {
		all = append(all, s.nodeImages()...)
	}
	if s.roles.Has(facts.Master) {
		all = append(all, s.addonImages()...)
	}
	return all
}

func (s scene) masterImages() []image {
	v := s.settings.values
	// Only 3.11 always rewrites the format that the masters have stored.
	stored := cmp.Or(v["oreg_url"], v["oreg_url_master"], s.defaultAt(s.start))
	if s.release >= facts.R311 {
		stored = s.format()
	}
	var plane image
	switch {
	case s.release >= facts.R311:
		plane = s.deployed("control-plane", s.format())
	case s.release == facts.R310:
		plane = s.deployed("control-plane", cmp.Or(v["osm_image"], s.masterFormat()))
	case s.containerized:
		plane = s.deployed("control-plane", s.untagged(v["osm_image"], "openshift3/ose", "openshift/origin"))
	default:
		return []image{s.askedByPackage("deployer", stored, s.cluster.Service(), s.masterBinary)}
	}
	all := []image{plane, s.askedByImage("deployer", stored, plane)}
	if s.release >= facts.R310 && s.roles.Has(facts.Etcd) {
		all = append(all, s.etcd())
	}
	return all
}

func (s scene) nodeImages() []image {
	var all []image
	inImage := s.atomic
	format := cmp.Or(s.profile.format, s.defaultAt(s.release))
	switch {
	case s.release >= facts.R310:
		all = append(all, s.deployed("node", cmp.Or(s.node, format)))
	case s.containerized:
		inImage = true
		all = append(all,
			s.deployed("node", s.untagged(s.node, "openshift3/node", "openshift/node")),
			s.deployed("openvswitch", s.untagged(s.ovs, "openshift3/openvswitch", "openshift/openvswitch")))
	}
	switch {
	case s.crio:
		return append(all, s.deployed("pod", format))
	case inImage:
		return append(all, s.askedByImage("pod", s.nodeFormat(), all[0]))
	default:
		return append(all, s.askedByPackage("pod", s.nodeFormat(), s.cluster.Service()+"-node", s.nodeBinary))
	}
}

// nodeFormat returns the format in the node's configuration. The move to 3.10
// writes a new one; later upgrades keep the node group's, whatever oreg_url says.
func (s scene) nodeFormat() setting {
	var format setting
	switch {
	case s.start >= facts.R310:
		format = cmp.Or(s.stored, s.profile.format, s.defaultAt(s.start))
	case s.release >= facts.R310:
		return cmp.Or(s.profile.format, s.defaultAt(s.release))
	default:
		format = cmp.Or(s.profile.format, s.stored, s.defaultAt(s.start))
	}
	if s.latest && strings.Contains(string(format.value), versionMark) {
		return setting{format.value.with(versionMark, "latest"), "imageConfig.latest", nodeConfig}
	}
	return format
}

func (s scene) etcd() image {
	// etcd has versions of its own, so even the user's choice is not held to the image tag.
	if own := s.settings.values["osm_etcd_image"]; own.value != "" {
		return image{"etcd", own.value, tagSource{byInstaller, own.name, own.at}}
	}
	host, path, version := "registry.access.redhat.com", "/rhel7/etcd:", "3.2.22"
	if s.cluster.Deployment == facts.Origin {
		host, path = "quay.io", "/coreos/etcd:v"
	}
	if s.release >= facts.R311 {
		version = "3.2.32"
	}
	// oreg_url lends all but its last two parts, if they look like a host.
	if parts := strings.Split(string(s.settings.values["oreg_url"].value), "/"); len(parts) >= 3 {
		if prefix := strings.Join(parts[:len(parts)-2], "/"); strings.Contains(prefix, ".") {
			host = prefix
		}
	}
	return image{"etcd", reference(host + path + version), tagSource{kind: byInstaller}}
}

func (s scene) defaultAt(r facts.Release) setting { return defaultFormat(s.cluster.Deployment, r) }

func (s scene) format() setting {
	return cmp.Or(s.settings.values["oreg_url"], s.defaultAt(s.release))
}

func (s scene) masterFormat() setting {
	return cmp.Or(s.settings.values["oreg_url_master"], s.format())
}

// untagged makes a format of a variable that, up to 3.9, names an image without its tag.
func (s scene) untagged(own setting, enterprise, origin reference) setting {
	if s.cluster.Deployment == facts.Origin {
		enterprise = origin
	}
	own.value = cmp.Or(own.value, enterprise) + ":" + versionMark
	return own
}

// deployed returns an image that Ansible names.
func (s scene) deployed(component string, format setting) image {
	return expand(component, format, s.tag, tagSource{byImageTag, "openshift_image_tag", s.settings.values["openshift_image_tag"].at})
}

// askedByPackage returns an image that the binary of an RPM names.
func (s scene) askedByPackage(component string, format setting, pkg, tag string) image {
	if s.frozen {
		return s.deployed(component, format)
	}
	return expand(component, format, tag, tagSource{kind: byPackage, name: pkg})
}

// askedByImage returns an image that the binary inside another image names.
// Under a moving tag only the registry knows the build, so that tag stands in.
func (s scene) askedByImage(component string, format setting, parent image) image {
	if s.frozen {
		return s.deployed(component, format)
	}
	tag := parent.name.tag()
	if build := buildOf(tag); build != "" && !strings.Contains(tag, "-0.") {
		tag = "v" + build
	}
	return expand(component, format, tag, tagSource{kind: byImage, name: parent.component})
}

// expand fills in a format. The name stays empty if it needs a tag that is not known.
func expand(component string, format setting, tag string, from tagSource) image {
	name := format.value.with(componentMark, component)
	switch {
	case !strings.Contains(string(name), versionMark) && format.name == "":
		from = tagSource{kind: byInstaller}
	case !strings.Contains(string(name), versionMark):
		from = tagSource{bySetting, format.name, format.at}
	case tag == "":
		name = ""
	}
	return image{component, name.with(versionMark, tag), from}
}
