# jpackage fills in the words in capitals.
Name: APPLICATION_PACKAGE
Version: APPLICATION_VERSION
Release: APPLICATION_RELEASE
Summary: APPLICATION_DESCRIPTION
License: Apache-2.0
AutoReqProv: no
Requires: PACKAGE_DEFAULT_DEPENDENCIES PACKAGE_CUSTOM_DEPENDENCIES

# The image is packed as it was tested, with a quick compressor.
%global __os_install_post %{nil}
%global _build_id_links none
%global _binary_payload w6.gzdio

%description
APPLICATION_DESCRIPTION

%install
mkdir -p %{buildroot}/opt %{buildroot}/usr/bin %{buildroot}/usr/share/applications %{buildroot}/usr/share/bash-completion/completions
cp -r %{_sourcedir}/opt/tidemark %{buildroot}/opt/
ln -s /opt/tidemark/bin/tidemark %{buildroot}/usr/bin/tidemark
ln -s /opt/tidemark/lib/app/tidemark.desktop %{buildroot}/usr/share/applications/tidemark.desktop
ln -s /opt/tidemark/lib/app/completion.bash %{buildroot}/usr/share/bash-completion/completions/tidemark

# Without the archive, Tidemark only starts more slowly.
%post
/opt/tidemark/lib/app/archive-classes || true

%files
/opt/tidemark
/usr/bin/tidemark
/usr/share/applications/tidemark.desktop
/usr/share/bash-completion/completions/tidemark
