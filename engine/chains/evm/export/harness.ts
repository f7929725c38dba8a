// The part of an exported Foundry test that is the same in all. It needs no forge-std.

export const CHEATCODES = `interface SquallVm {
    function chainId(uint256) external;
    function createSelectFork(string calldata, uint256) external returns (uint256);
    function deal(address, uint256) external;
    function envString(string calldata) external view returns (string memory);
    function etch(address, bytes calldata) external;
    function getCode(string calldata) external view returns (bytes memory);
    function prank(address, address) external;
    function roll(uint256) external;
    function setNonceUnsafe(address, uint64) external;
    function store(address, bytes32, bytes32) external;
    function warp(uint256) external;
}`;

export const HELPERS = `    SquallVm private constant vm = SquallVm(address(uint160(uint256(keccak256("hevm cheat code")))));

    /// The sender and the nonce give it the address that the calls' signatures and hashes cover.
    function deploy(address from, uint64 nonce, uint256 value, bytes memory code) private {
        vm.setNonceUnsafe(from, nonce);
        vm.prank(from, from);
        address made;
        assembly {
            made := create(value, add(code, 32), mload(code))
        }
        require(made != address(0), "a deployment was refused");
    }

    function attempt(address from, address to, uint256 value, bytes memory data) private returns (bool isAccepted) {
        vm.prank(from, from);
        (isAccepted,) = to.call{value: value}(data);
    }

    function send(address from, address to, uint256 value, bytes memory data) private {
        require(attempt(from, to, value, data), "an honest call was refused, so this test no longer shows anything");
    }

    /// The address of nobody stands for ether.
    function holding(address token, address holder) private view returns (uint256) {
        if (token == address(0)) return holder.balance;
        (, bytes memory answer) = token.staticcall(abi.encodeWithSignature("balanceOf(address)", holder));
        return abi.decode(answer, (uint256));
    }`;
