import ifaddr
import pytest

from rps_tui.phones.addresses import own_addresses


def adapters(monkeypatch, ips):
    found = [ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)]) for name, ip in ips.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


@pytest.mark.parametrize(
    "ips",
    [
        {"wlp3s0": "10.2.3.4", "eth0": "192.168.1.2", "docker0": "172.17.0.1"},
        {"en0": "172.20.10.2", "utun4": "10.8.0.2"},
        {"Intel(R) Wi-Fi 6 AX201": "10.2.3.4", "Hyper-V Virtual Ethernet Adapter": "172.28.0.1"},
        {"Realtek PCIe GbE": "10.2.3.4", "VirtualBox Host-Only Adapter": "192.168.56.1"},
        {"Microsoft Wi-Fi Direct Virtual Adapter": "192.168.137.1", "Ethernet": "10.2.3.4"},
    ],
)
def test_the_likeliest_address_comes_first(monkeypatch, ips):
    adapters(monkeypatch, dict(reversed(ips.items())))
    assert [address.ip for address in own_addresses()] == list(ips.values())


def test_with_no_network_there_is_no_address(monkeypatch):
    adapters(monkeypatch, {"lo": "127.0.0.1", "en0": "169.254.3.4", "en1": ("fe80::1", 0, 1)})
    assert own_addresses() == []


def test_a_macs_address_on_ipv6_wifi_is_not_offered(monkeypatch):
    adapters(monkeypatch, {"en0": "192.0.0.2", "en5": "10.2.3.4"})
    assert [address.ip for address in own_addresses()] == ["10.2.3.4"]
